// What three.js declares for a ShaderMaterial. Each line is added only to a shader that uses its name undeclared.
in vec3 position;
in vec3 normal;
in vec2 uv;
in vec2 uv1;
in vec2 uv2;
in vec3 color;
in vec4 tangent;
uniform mat4 modelMatrix;
uniform mat4 viewMatrix;
uniform mat4 projectionMatrix;
uniform mat4 modelViewMatrix;
uniform mat3 normalMatrix;
uniform vec3 cameraPosition;
