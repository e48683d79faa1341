"""The objects of trimesh that a program holds."""
