"""Files to scene data and back: OBJ, MTL, scene files, images."""
