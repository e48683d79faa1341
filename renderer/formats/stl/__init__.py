"""STL, binary and ASCII."""
