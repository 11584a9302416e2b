"""Pictures, as SVG: a board with its run, and a sheet of a title's tiles."""
