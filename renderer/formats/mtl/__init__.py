"""The MTL reader.

parser       a library's text -> what each material says
maps         a map statement -> its file name and options
materials    what a material says -> a Material, with its textures
libraries    a model's `mtllib` and `usemtl` statements -> its materials
"""
