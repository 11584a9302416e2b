"""These are the numbers by which kernels say how they fared. Reading them needs no numpy."""

PROVEN, OPEN, TOO_RICH = range(3)
NOTHING = -(1 << 62)  # in place of a score
