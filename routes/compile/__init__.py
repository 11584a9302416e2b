"""This package turns a board and its rules into the tables that both engines read."""
