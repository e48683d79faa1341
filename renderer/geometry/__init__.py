"""Arrays in, arrays out: triangulation, indexing, normals, tangents, topology."""
