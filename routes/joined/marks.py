"""Marks are rows of bits, one row for each of many routes. These functions work on all rows at once."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from hexgrid.support.jit.language import Ints

Marks = NDArray[np.uint64]  # (rows, words)


def marks_of(bitsets: Sequence[int], bits: int) -> Marks:
    words = bits // 64 + 1
    packed = b"".join([bitset.to_bytes(8 * words, "little") for bitset in bitsets])
    return np.frombuffer(packed, "<u8").reshape(-1, words)


def spelt_out(marks: Marks, bits: int) -> NDArray[np.bool_]:
    """Return the first bits of each row as booleans."""
    as_bytes = np.ascontiguousarray(marks).view(np.uint8)
    return np.unpackbits(as_bytes, axis=1, count=bits, bitorder="little").view(np.bool_)


def has_any(marks: Marks, wanted: Marks) -> NDArray[np.bool_]:
    """Return whether each row has any bit of that one row."""
    found = np.zeros(len(marks), np.bool_)
    for word in np.flatnonzero(wanted):
        found |= marks[:, word] & wanted[word] != 0
    return found


def distinct(marks: Marks) -> tuple[Ints, Ints]:
    """Return the first of each set of equal rows, and for each row the number of its set."""
    order = np.lexsort(marks.T)
    is_new = np.zeros(len(marks), np.bool_)
    is_new[:1] = True
    for word in marks.T:
        in_order = word[order]
        is_new[1:] |= in_order[1:] != in_order[:-1]
    numbers = np.empty(len(marks), np.int64)
    numbers[order] = np.cumsum(is_new) - 1
    return order[is_new], numbers
