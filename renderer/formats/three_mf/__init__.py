"""3MF: a zip archive of XML models, whose build places objects: meshes, or other objects."""
