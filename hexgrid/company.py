"""This is the one reading of a company's id, which boards and titles share."""

from numbers import Integral

from hexgrid.support.errors import BadInput, quote


def owner_id(value: object) -> str | None:
    """Return the id of a token's owner as text with no spaces around it, or None for a neutral token.

    >>> [owner_id(value) for value in (1, "VR ", "Neutral", None)]
    ['1', 'VR', None, None]
    """
    if value is None:
        return None
    if isinstance(value, str) and (name := value.strip()):
        return None if name.casefold() == "neutral" else name
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, Integral) and not isinstance(value, bool) and int(value).bit_length() < 64:
        return str(value)
    raise BadInput(f"a company needs a name or a whole number as its id, not {quote(value)}")


def company_id(value: object) -> str:
    """Return the id of a company that runs trains, which the owner of neutral tokens is not."""
    company = owner_id(value)
    if company is None:
        raise BadInput(f"{quote(value)} stands for a neutral token, and names no company")
    return company
