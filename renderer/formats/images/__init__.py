"""Pictures: reading textures, and writing stills, sheets and animations."""
