"""The part of the engine that numba compiles. It is also plain Python, and runs as such without numba.

Each function takes the `State` and some integers, and returns an integer. It calls only itself and functions
that are defined before it, by their bare names, and allocates nothing. `compiler.py` relies on all of this.
"""
