"""This package follows track in plain Python, for the rules about tiles and tokens."""
