"""This module lays out plain text for a terminal."""

import unicodedata
from collections.abc import Sequence

_UNSAFE = ("Cc", "Cf", "Cs", "Zl", "Zp")  # controls, invisible formatting, surrogates and line breaks


def printable(text: str) -> str:
    """Spell out anything in users' text that a terminal, a page or a picture would act on."""
    if text.isprintable():
        return text
    unsafe = (unicodedata.category(char) in _UNSAFE or char in "\ufffe\uffff" for char in text)
    return "".join(ascii(char)[1:-1] if bad else char for char, bad in zip(text, unsafe, strict=True))


def lines(rows: Sequence[str]) -> str:
    return "\n".join(map(printable, rows))


def columns(rows: Sequence[Sequence[object]], align: str, indent: str = "") -> list[str]:
    """Line the cells up. `align` has "<" or ">" for each column."""
    from rich.cells import cell_len  # a combining accent takes no room on screen, and a kanji takes two

    padded_columns = []
    for column, side in zip(zip(*rows, strict=True), align, strict=False):
        cells = [printable(str(cell)) for cell in column]
        if width := max(map(cell_len, cells)):
            padded_columns.append([f"{cell:{side}{width + len(cell) - cell_len(cell)}}" for cell in cells])
    return [indent + "  ".join(row).rstrip() for row in zip(*padded_columns, strict=True)]
