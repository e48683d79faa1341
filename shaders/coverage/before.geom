// The shader's own vertices are not drawn.
#define triangle_strip points
#define line_strip points
#define EmitVertex()
#define EndPrimitive()
#define EmitStreamVertex(stream)
#define EndStreamPrimitive(stream)
