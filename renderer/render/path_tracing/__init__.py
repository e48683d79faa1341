"""Indirect light, by following rays: path.py for each pixel, and radiosity.py for each vertex."""
