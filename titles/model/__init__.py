"""A title and a position, and how each is built from its file."""
