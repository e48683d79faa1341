"""Collada, 3MF and the objects that a program holds, through trimesh, which is an optional extra."""
