"""Tells what can be known by looking ahead in an export's log."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress

from hexgrid.support.errors import BadInput
from titles.exports.entries import Entry, entries_in
from titles.formats.export_file import Record


class Foresight:
    """Indexes the whole log. It never refuses anything, since an entry is judged when its turn comes."""

    def __init__(self, records: Iterable[Record]) -> None:
        self._lives: dict[str, list[tuple[int, bool]]] = defaultdict(list)
        """This has each sign of each company, and whether that sign starts it afresh."""
        self._trains: list[tuple[int, str, str | None]] = []
        """This has each train's first mention, with the company that runs it there, unless it is bought."""
        self._runners: dict[str, list[tuple[int, str | None]]] = defaultdict(list)
        """This has every mention of each train, in the same way."""
        self._entries: list[Entry] = []
        self._by_companies: set[int] = set()
        self._trades: set[int] = set()
        self._lot: object = None
        """The entry before was a bid for this company."""
        self._runs: dict[str, list[int]] = defaultdict(list)
        index = 0
        for record in records:
            try:
                actions = entries_in(record, index)
            except BadInput:
                break
            index += len(actions)
            self._entries += actions
            for action in actions:
                self._note(action)
        self._whole_round_after = max([own[-3] for own in self._runs.values() if len(own) > 2], default=-1)

    def next_entry(self, ordinal: int, ignored: tuple[str, ...] = ()) -> Entry | None:
        """Return the first entry after that one which is no remark, nor of those types."""
        later = (self._entries[at] for at in range(ordinal + 1, len(self._entries)))
        return next((each for each in later if not each.is_remark and each.type not in ignored), None)

    def _note(self, action: Entry) -> None:
        record = action.record
        if action.actor == "company":
            self._by_companies.add(action.ordinal)
            signs = self._lives[action.entity]
            is_founded = action.type == "place_token" and action.entity == self._lot
            if is_founded:  # so the bid was no sign of life
                signs.pop()
            signs.append((action.ordinal, is_founded))
        if not action.is_remark:
            self._lot = record.get("corporation") if action.type == "bid" else None
        if action.type in ("par", "bid"):
            self._lives[str(record.get("corporation"))].append((action.ordinal, action.type == "par"))
        elif action.type in ("merge", "buy_company") and action.actor == "company":
            # A minor that is bought was there to buy. A major that is named in a merger starts with it.
            named = str(record.get("corporation") or record.get("company"))
            self._lives[named].append((action.ordinal, action.type == "merge"))
        elif action.type in ("buy_shares", "sell_shares"):
            self._trades.add(action.ordinal)
            with suppress(BadInput, IndexError):
                self._lives[action.shares()[0][0]].append((action.ordinal, False))
        elif action.type == "buy_train":
            self._mention(str(record.get("train")), action.ordinal, None)
        elif action.type == "run_routes":
            self._runs[action.entity].append(action.ordinal)
            for train in action.trains_run():
                self._mention(train, action.ordinal, action.entity)

    def _mention(self, train: str, index: int, runner: str | None) -> None:
        if train not in self._runners:
            self._trains.append((index, train, runner))
        self._runners[train].append((index, runner))

    def next_runner(self, train: str, index: int) -> str | None:
        """Return the company that next runs the train, unless it is bought first."""
        return next((runner for later, runner in self._runners.get(train, ()) if later > index), None)

    def lives_on(self, company: str, index: int) -> bool:
        """Say whether it shows itself after that action, before anything starts it afresh."""
        sign = self._next_sign(company, index)
        return sign is not None and not sign[1]

    def acts_again(self, company: str, index: int) -> bool:
        """Say whether the next sign of it is an action of its own, and not its founding or a bid for it."""
        sign = self._next_sign(company, index)
        return sign is not None and not sign[1] and sign[0] in self._by_companies

    def is_traded_next(self, company: str, index: int) -> bool:
        """Say whether the next sign of it is a purchase or sale of its shares."""
        sign = self._next_sign(company, index)
        return sign is not None and sign[0] in self._trades

    def vanishes(self, company: str, index: int) -> bool:
        """Say whether it is started afresh next, or is not seen again in a whole round of play."""
        sign = self._next_sign(company, index)
        return sign[1] if sign else self._whole_round_after > index

    def trains_to_come(self, index: int) -> Iterable[tuple[int, str, str | None]]:
        """Return the trains first named after that action: where, and who runs one that is not bought."""
        first = bisect_right(self._trains, index, key=lambda mention: mention[0])
        return (self._trains[number] for number in range(first, len(self._trains)))

    def next_run(self, company: str, index: int) -> int | None:
        runs = self._runs.get(company, [])
        return next(iter(runs[bisect_right(runs, index) :][:1]), None)

    def company_is_next(self, index: int) -> bool:
        return index + 1 in self._by_companies

    def _next_sign(self, company: str, index: int) -> tuple[int, bool] | None:
        signs = self._lives.get(company, [])
        later = bisect_right(signs, (index, True))
        return signs[later] if later < len(signs) else None
