"""OpenGL objects: contexts, programs, buffers, textures and render targets.

Nothing here knows a Scene.
"""
