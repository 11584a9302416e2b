"""An export's actions one by one, and what can be told by looking ahead among them."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from hexgrid.support.errors import BadInput, at, quote
from titles.formats import values
from titles.formats.export_file import Record


class Action(NamedTuple):
    """A record, or one of its automatic actions. A field is checked as it is read."""

    place: int
    """Among all the actions of the log."""
    record: Record
    type: str
    entity: str
    actor: str
    """"player", "company" or "private". The site calls a private a company, and a company a corporation."""

    def text(self, key: str) -> str:
        with at(key):
            return values.text(self._field(key))

    def number(self, key: str) -> int:
        with at(key):
            return values.number(self._field(key))

    def given(self, key: str) -> str | None:
        return None if self.record.get(key) is None else self.text(key)

    def shares(self) -> list[tuple[str, str]]:
        """The company of each certificate, and its id."""
        with at("shares"):
            ids = [values.text(share) for share in values.items(self._field("shares"))]
        return [(share.rpartition("_")[0], share) for share in ids]

    def trains_run(self) -> list[str]:
        routes = self.record.get("routes")
        listed = routes if isinstance(routes, list) else []
        return [str(route.get("train")) for route in listed if isinstance(route, dict)]

    def revenue(self) -> int | None:
        """Of a run; None in the older records, which leave it out."""
        routes = self.record.get("routes")
        listed = routes if isinstance(routes, list) else []
        figures = [route.get("revenue") for route in listed if isinstance(route, dict)]
        stated = [figure for figure in figures if isinstance(figure, int)]
        return sum(stated) if len(stated) == len(figures) else None

    def _field(self, key: str) -> object:
        if self.record.get(key) is None:
            raise BadInput("it is missing")
        return self.record[key]


_ACTORS = {"player": "player", "corporation": "company", "minor": "company", "company": "private"}


def actions_in(record: Record, first_index: int) -> list[Action]:
    automatic = record.get("auto_actions") or []
    if not isinstance(automatic, list) or not all(isinstance(each, dict) for each in automatic):
        raise BadInput("auto_actions: expected a list of actions")
    return [
        Action(
            index,
            each,
            str(each.get("type")),
            str(each.get("entity")),
            _ACTORS.get(str(each.get("entity_type")), ""),
        )
        for index, each in enumerate((record, *automatic), first_index)
    ]


def split_id(id: str, what: str) -> tuple[str, int]:
    """A tile's or a train's name and copy, or a city's tile and part."""
    name, _, number = id.rpartition("-")
    if not name or not number.isascii() or not number.isdigit() or len(number) > 9:
        raise BadInput(f"{quote(id)} is not the id of a {what}")
    return name, int(number)


class Foresight:
    """An index of the whole log. It never refuses anything, since an action is judged when its turn comes."""

    def __init__(self, records: Iterable[Record]) -> None:
        self._lives: dict[str, list[tuple[int, bool]]] = defaultdict(list)
        """By company, each sign of it, and whether that sign starts it afresh."""
        self._trains: list[tuple[int, str, str | None]] = []
        """The first mention of each train, with the company that runs it there, if it is not a purchase."""
        self._by_companies: set[int] = set()
        self._seen: set[str] = set()
        self._runs: dict[str, list[int]] = defaultdict(list)
        index = 0
        for record in records:
            try:
                actions = actions_in(record, index)
            except BadInput:
                break
            index += len(actions)
            for action in actions:
                self._note(action)
                if action.type == "run_routes":
                    self._runs[action.entity].append(action.place)
        self._whole_round_after = max([own[-3] for own in self._runs.values() if len(own) > 2], default=-1)

    def _note(self, action: Action) -> None:
        record = action.record
        if action.actor == "company":
            self._by_companies.add(action.place)
            self._lives[action.entity].append((action.place, False))
        if action.type == "par":
            self._lives[str(record.get("corporation"))].append((action.place, True))
        elif action.type in ("merge", "buy_company") and action.actor == "company":
            # A minor that is bought was there to buy. A major that is named in a merger starts with it.
            named = str(record.get("corporation") or record.get("company"))
            self._lives[named].append((action.place, action.type == "merge"))
        elif (
            action.type in ("buy_shares", "sell_shares")
            and isinstance(shares := record.get("shares"), list)
            and shares
        ):
            self._lives[str(shares[0]).rpartition("_")[0]].append((action.place, False))
        runner = action.entity if action.type == "run_routes" else None
        for train in [str(record.get("train"))] if action.type == "buy_train" else action.trains_run():
            if train not in self._seen:
                self._seen.add(train)
                self._trains.append((action.place, train, runner))

    def lives_on(self, company: str, index: int) -> bool:
        """Whether it shows itself after that action, before anything starts it afresh."""
        sign = self._next_sign(company, index)
        return sign is not None and not sign[1]

    def vanishes(self, company: str, index: int) -> bool:
        """Whether it is started afresh next, or is not seen again though play goes on for a whole round."""
        sign = self._next_sign(company, index)
        return sign[1] if sign else self._whole_round_after > index

    def trains_to_come(self, index: int) -> Iterable[tuple[int, str, str | None]]:
        """Each train that is first named after that action: where, and who runs it if it is not bought."""
        first = bisect_right(self._trains, index, key=lambda mention: mention[0])
        return (self._trains[number] for number in range(first, len(self._trains)))

    def next_run(self, company: str, index: int) -> int | None:
        runs = self._runs.get(company, [])
        return next(iter(runs[bisect_right(runs, index) :][:1]), None)

    def company_is_next(self, index: int) -> bool:
        return index + 1 in self._by_companies

    def _next_sign(self, company: str, index: int) -> tuple[int, bool] | None:
        signs = self._lives.get(company, [])
        place = bisect_right(signs, (index, True))
        return signs[place] if place < len(signs) else None
