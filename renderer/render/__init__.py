"""Drawing a scene. Start at frame.py."""
