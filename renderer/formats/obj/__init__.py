"""The OBJ reader. It works on half a megabyte of text at a time, with array operations and no loop over lines.

blocks      the file -> blocks of regular text
words       a block -> where its words and statements are
numbers     words -> numbers
statements  a block -> its vertices, elements and names
piles       the arrays of every block, joined
contents    every block -> the whole file's, checked
colors      vertex colours, from either place
parts       names -> runs of elements
reader      all of that -> a Mesh
"""
