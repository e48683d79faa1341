"""Collada: XML -> geometries and materials -> each where its nodes put it."""
