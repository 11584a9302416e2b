"""This is the little SVG that the pictures need. ElementTree escapes it, so users' text stays text."""

import re
import struct
import zlib
from xml.etree.ElementTree import Element, SubElement, tostring

from bestrun.render.text import printable
from hexgrid.support.errors import BadInput

MAKER = "made by bestrun"
"""Each picture and page begins by saying this, so that a command can tell which files it may replace."""
FONT = "DejaVu Sans, Verdana, Arial, sans-serif"
PNG_HEADER = 33  # the bytes of the signature and the first chunk
LETTER_WIDTH = 0.6  # of the font size, on average: generous, as the first font is wide


def add(parent: Element, tag: str, **attributes: object) -> Element:
    """Add an element. `stroke_width` stands for stroke-width."""
    names = {key.replace("_", "-"): _plain(value) for key, value in attributes.items()}
    return SubElement(parent, tag, names)


def circle(parent: Element, at: complex, radius: float, **style: object) -> None:
    add(parent, "circle", cx=at.real, cy=at.imag, r=radius, **style)


def box(parent: Element, at: complex, width: float, height: float, **style: object) -> None:
    """Add a rectangle that is centred on `at`."""
    add(parent, "rect", x=at.real - width / 2, y=at.imag - height / 2, width=width, height=height, **style)


def polygon(parent: Element, points: list[complex], **style: object) -> None:
    add(parent, "polygon", points=" ".join(map(pair, points)), **style)


def text(parent: Element, at: complex, words: str, size: float, **style: object) -> None:
    """`at` is the middle of the line, or with `text_anchor="start"` the middle of its left end."""
    add(parent, "text", x=at.real, y=at.imag + size * 0.36, font_size=size, **style).text = printable(words)


def text_width(words: str, size: float) -> float:
    return len(printable(words)) * size * LETTER_WIDTH


def pair(point: complex) -> str:
    return f"{_plain(point.real)},{_plain(point.imag)}"


def color(name: str) -> str:
    """Return a title file's colour, if it is nothing but a colour."""
    return name if re.fullmatch(r"#[0-9a-fA-F]{3,8}|[a-zA-Z]{3,20}", name) else "gray"


def document(content: Element, corner: complex, size: complex, description: str) -> str:
    root = Element("svg", xmlns="http://www.w3.org/2000/svg", role="img")
    root.attrib |= {"width": _plain(size.real), "height": _plain(size.imag), "data-generator": MAKER}
    root.set("viewBox", f"{pair(corner)} {pair(size)}".replace(",", " "))
    root.attrib |= {"font-family": FONT, "text-anchor": "middle"}
    add(root, "title").text = printable(description)
    box(root, corner + size / 2, size.real, size.imag, fill="white")
    root.append(content)
    return markup(root)


def markup(element: Element) -> str:
    return tostring(element, encoding="unicode")


def to_png(svg: str) -> bytes:
    """Return a picture as a PNG. This needs the `png` extra.

    >>> import bestrun
    >>> bestrun.to_png(bestrun.draw(bestrun.Position.load("examples/at_the_table.toml")))[1:4]
    b'PNG'
    """
    try:
        import resvg_py
    except ImportError:
        raise BadInput('PNG needs the "png" extra: install bestrun[png], or write SVG') from None
    png = bytes(resvg_py.svg_to_bytes(svg_string=svg, zoom=1.5))
    text = f"Software\0{MAKER}".encode()
    chunk = struct.pack(f">I4s{len(text)}sI", len(text), b"tEXt", text, zlib.crc32(b"tEXt" + text))
    return png[:PNG_HEADER] + chunk + png[PNG_HEADER:]


def _plain(value: object) -> str:
    return f"{value:.1f}".removesuffix(".0") if isinstance(value, float) else str(value)
