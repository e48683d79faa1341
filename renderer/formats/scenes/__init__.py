"""Scene files: reading them, and saving over them."""
