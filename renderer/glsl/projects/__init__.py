"""What a shader's files say beyond its GLSL: its channels, its sliders and its other passes."""
