"""pyrr's matrix functions. They use row vectors, so each result is the transpose of ours."""

import warnings

# A drawing in one of its docstrings has a stray backslash. Python warns of that whenever it
# compiles the file, which uv leaves to the first import, and under `-W error` the import would
# fail.
with warnings.catch_warnings():
    warnings.filterwarnings("ignore", ".*invalid escape sequence")
    from pyrr import matrix33, matrix44

__all__ = ["matrix33", "matrix44"]
