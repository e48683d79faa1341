"""Render tests: image comparison and the pytest plugin."""
