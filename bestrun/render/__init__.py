"""This package makes text and pictures. It is given plain data, and never solves."""
