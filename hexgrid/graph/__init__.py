"""This package builds the track graph, the part of a board that one company can reach, in compiled code.

`links` finds it as nodes and links. A node is a stop, a junction or a *switch*: a hex side, entered in one
direction, beyond which track forks or merges. Since switches have a direction, no walk ever reverses. A link
runs along one *piece* of track, a stretch with no fork, so two routes clash exactly when they share a piece.

`arcs` then joins the links into whole legs from stop to stop, unless a mesh of junctions holds too many.
"""
