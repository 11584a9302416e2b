"""The trains that the bank has yet to sell."""

from dataclasses import dataclass
from itertools import islice

from titles.exports.ids import split_id
from titles.formats.title_file import TrainType
from titles.model.title import Title


@dataclass
class Card:
    id: str
    name: str
    """The side that runs."""
    obsolete: bool = False
    resting: bool = False
    """Whether it has changed hands after its turn in this round."""

    @property
    def type(self) -> str:
        return self.id.rpartition("-")[0]


class Bank:
    def __init__(self, title: Title, players: int) -> None:
        self.title = title
        self.counts = {
            name: kind.count_by_players.get(str(players), kind.count)
            for name, kind in title.trains.items()
            if _is_sold_in_order(kind)
        }
        """By type, in the order of sale; None for no limit."""
        self.gone: set[str] = set()
        """The ids of the trains that have come into play."""
        self.pool: dict[str, Card] = {}
        self._copies = dict.fromkeys(self.counts, 0)

    def next_train(self) -> str | None:
        for name, count in self.counts.items():
            while f"{name}-{self._copies[name]}" in self.gone:
                self._copies[name] += 1
            if count is None or self._copies[name] < count:
                return f"{name}-{self._copies[name]}"
        return None

    def comes_before(self, one: str, other: str) -> bool:
        """Whether the bank's train `one` must be gone before the `other` is sold."""
        order, (name, copy), (other_name, other_copy) = (
            list(self.counts),
            split_id(one, "train"),
            split_id(other, "train"),
        )
        if other_name in order:
            return (order.index(name), copy) < (order.index(other_name), other_copy)
        kind = self.title.trains.get(other_name)
        opener = self.title.phases[kind.available_on].on if kind and kind.available_on else None
        return opener in order and (order.index(name), copy) <= (order.index(opener), 0)

    def upcoming(self, count: int) -> list[str]:
        """The next trains, in order."""
        found: list[str] = []
        for name, copies in self.counts.items():
            ids = (
                f"{name}-{copy}" for copy in range(self._copies[name], copies or self._copies[name] + count)
            )
            found += islice((id for id in ids if id not in self.gone), count - len(found))
        return found

    def sides_of(self, train: str) -> list[str]:
        card = split_id(train, "train")[0]
        return [name for name, kind in self.title.trains.items() if card in (name, kind.version_of)]

    def on_sale(self, phases: list[str]) -> tuple[str, ...]:
        """The sides of the trains on sale, once these phases have begun."""
        types = {card.type for card in self.pool.values() if self.title.trains[card.name].price is not None}
        types |= {name for name, kind in self.title.trains.items() if kind.available_on in phases}
        if upcoming := self.next_train():
            types.add(split_id(upcoming, "train")[0])
        return tuple(name for name, kind in self.title.trains.items() if (kind.version_of or name) in types)


def _is_sold_in_order(kind: TrainType) -> bool:
    return kind.price is not None and not kind.version_of and not kind.available_on
