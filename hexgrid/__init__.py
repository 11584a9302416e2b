"""This package holds hex maps, tiles, tokens and the track graph. It knows nothing of trains or titles."""
