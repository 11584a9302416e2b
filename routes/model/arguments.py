"""These functions check what a caller gives to a train or a rule as it is made."""

from collections.abc import Collection, Iterable
from numbers import Integral

from hexgrid.support import limits
from hexgrid.support.errors import BadInput, quote, unknown


def name_set(names: Iterable[str], what: str, valid: Collection[str] | None = None) -> frozenset[str]:
    """Check a caller's collection of names, and return it frozen."""
    if isinstance(names, str):
        raise BadInput(f"give each {what} in a list, such as [{quote(names)}]")
    frozen = frozenset(names)
    if valid is not None:
        for name in frozen.difference(valid):
            raise unknown(what, name, valid)
    return frozen


def check_count(count: int, what: str, limit: limits.Limit, least: int = 0) -> int:
    """Check a count and return it as a plain int, though the caller's may be NumPy's."""
    if not isinstance(count, (int, Integral)) or count < least:
        raise BadInput(f"{what} must be a whole number, {least:,} or more, not {quote(count)}")
    limit.check(int(count))
    return int(count)


def check_field(owner: object, key: str, limit: limits.Limit, least: int = 0) -> None:
    """Check a field of a frozen dataclass as it is made."""
    object.__setattr__(owner, key, check_count(getattr(owner, key), key, limit, least))


def refusal(one: str, other: str) -> BadInput:
    return BadInput(f"the rules {quote(one)} and {quote(other)} cannot be solved exactly together")
