"""What Dear ImGui draws: the panel beside the picture, and the marks over it."""
