"""This package turns kernels into machine code ahead of time, and loads that code.

Kernels are written in `language`. `build` compiles them, in a process of its own, to the one file that
`product` keeps and `library` loads. Loading needs neither numba nor numpy.
"""
