"""A memo belongs to one map or title, and goes when it does."""

from typing import Any, TypeVar

T = TypeVar("T")

MAX_ENTRIES = 50_000


class Memo(dict[object, Any]):
    """It starts afresh when full, so that a process that runs for long stays small."""

    def keep(self, key: object, value: T) -> T:
        if len(self) >= MAX_ENTRIES:
            self.clear()
        self[key] = value
        return value
