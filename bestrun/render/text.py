"""Plain text for a terminal."""

import unicodedata
from collections.abc import Sequence

_UNSAFE = ("Cc", "Cf", "Cs", "Zl", "Zp")  # controls, invisible formatting, surrogates and line breaks


def printable(text: str) -> str:
    """Users' text with anything that a terminal, a page or a picture would act on spelt out instead."""
    if text.isprintable():
        return text
    unsafe = (unicodedata.category(char) in _UNSAFE or char in "\ufffe\uffff" for char in text)
    return "".join(ascii(char)[1:-1] if bad else char for char, bad in zip(text, unsafe, strict=True))


def lines(rows: Sequence[str]) -> str:
    return "\n".join(map(printable, rows))


def columns(rows: Sequence[Sequence[object]], align: str, indent: str = "") -> list[str]:
    """`align` has "<" or ">" for each column."""
    from rich.cells import cell_len  # a combining accent takes no room on screen, and a kanji takes two

    def padded(cell: str, side: str, width: int) -> str:
        gap = " " * (width - cell_len(cell))
        return cell + gap if side == "<" else gap + cell

    cells = [[printable(str(cell)) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    return [
        indent
        + "  ".join(
            padded(cell, side, width) for cell, side, width in zip(row, align, widths, strict=True) if width
        ).rstrip()
        for row in cells
    ]
