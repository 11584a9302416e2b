"""Text and pictures. It is given plain data, and never solves."""
