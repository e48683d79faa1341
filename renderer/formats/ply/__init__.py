"""PLY, and its plainer relatives OFF and XYZ: header -> tables of properties -> Mesh."""
