"""What files of every format need: encodings, numbers in text, progress, and a safe write."""
