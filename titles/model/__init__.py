"""This package has titles, states and positions, and builds each from its file."""
