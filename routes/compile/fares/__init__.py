"""The kernels that work one train's primitives out for a graph's nodes and arcs, for both engines.

A *side* is a set of stops with a bit of its own: two for each bonus, and one for each requirement.
An *exclusion set* is one of which a route visits at most one stop.
"""
