"""Asking shaders what they compute."""
