"""`--glsl-cov`: which lines and branches of a folder's shaders the tests ran."""
