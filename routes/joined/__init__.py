"""These modules solve a run whose routes bind each other.

`links` leaves out the rules that link routes, and brings them in as demands on single trains. What is left
is solved by `separate` where each route earns for itself, and by `pooled` where a stop pays once.
"""
