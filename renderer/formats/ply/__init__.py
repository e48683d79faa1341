"""PLY, and its plainer relative OFF: header -> tables of properties -> Mesh."""
