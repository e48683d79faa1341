"""The values of the inputs that a user's shaders ask for.

glsl/inputs.py chooses which each uniform gets.
"""
