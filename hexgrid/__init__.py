"""Hex maps, tiles, tokens and the track graph. Knows nothing of trains or titles."""
