"""What mesh readers share: finding the files that a model names, and joining its pieces."""
