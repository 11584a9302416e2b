"""These kernels turn one train's primitives into its *fares*: what each node and arc allows it and scores it.

A *tag* is a set of stops with a bit of its own: there are two for each bonus, and one for each requirement.
An *exclusion set* is one of which a route visits at most one stop.
"""
