"""Following a program's data, from its inputs to `gl_Position` and its colour.

execution.py turns the code into a graph of values. vectors.py and terms.py read the graph as
geometry and as a sum of products. From those, lamps.py and numbers.py tell each input's part.
"""
