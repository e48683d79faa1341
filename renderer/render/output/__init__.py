"""Where a finished frame goes: into arrays, or onto the window."""
