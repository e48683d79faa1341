"""Coverage, on the GPU: before each draw, the twins of its program draw the same thing unseen."""
