"""STL, PLY and glTF, read through trimesh."""
