"""Plain, picklable data: meshes, materials, lights, the camera and settings."""
