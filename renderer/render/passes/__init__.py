"""A file for each pass. It draws into targets of its own, and returns what later passes read."""
