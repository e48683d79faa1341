"""What every mesh reader shares: finding the files that a model names, and putting its pieces
together.
"""
