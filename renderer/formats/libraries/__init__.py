"""Formats that a library reads: FBX by ufbx, STEP and IGES by OpenCASCADE, and others by Assimp.

reader.py -> (in a child process: fbx.py, assimp.py or cad.py) -> adapter.py
"""
