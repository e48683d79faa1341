"""Rendering with no window: single frames, sequences and batches."""
