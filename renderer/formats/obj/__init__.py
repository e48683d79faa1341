"""The OBJ reader.

It works on up to a megabyte of text at a time, with array operations, not line by line.
files/blocks.py cuts the file into blocks, and files/numbers.py turns words into numbers.

words       a block -> where its words and statements are
statements  a block -> its vertices, elements and names
contents    every block -> the whole file's, checked
colors      vertex colours, from either place
parts       names -> runs of elements
reader      all of that -> a Mesh
wavefront   a pywavefront.Wavefront -> a Mesh

writer      a Mesh -> a file that loses nothing
verbatim    the contents of such a file -> the same Mesh
"""
