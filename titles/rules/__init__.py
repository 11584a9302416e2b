"""These rules say which moves are legal and what each does, for every title. They play no game."""
