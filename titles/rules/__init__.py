"""Where a company may lay a tile or place a token. It needs only a position, and plays no game."""
