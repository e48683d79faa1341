"""Shader text: includes, dialects, line maps and parameters. No OpenGL."""
