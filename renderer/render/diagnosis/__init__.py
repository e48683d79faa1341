"""Finding the mistakes in a shader's lighting, by drawing with it.

bench.py draws small scenes. spaces.py describes one scene in several ways, which should all give
one picture. terms.py moves the light and the eye. identity.py says what the shader is, and
examine.py runs them all.
"""
