"""`call_glsl`: calling a GLSL function or macro with NumPy arrays."""
