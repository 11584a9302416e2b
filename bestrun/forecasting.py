"""This module forecasts each company's next run: as things stand, and after the next train is sold."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from bestrun.advice.purchases import within_limit
from bestrun.render.report import per_share
from bestrun.render.text import columns, lines
from bestrun.result import Result
from bestrun.solving import Unreachable, solve
from hexgrid.support.errors import expect
from titles.model.doubts import carried
from titles.model.position import Position
from titles.model.state import GameState
from titles.rules import moves, trains
from titles.snapshot import Snapshot
from titles.timeline import ready_to_run

UNKNOWN = "?"


class CompanyForecast(NamedTuple):
    """This is one company's line of a forecast. What its source cannot know is None."""

    company: str
    president: str | None
    cash: int | None
    price: int | None
    trains: tuple[str, ...]
    run: Result
    run_after_rust: Result

    @property
    def total(self) -> int:
        return self.run.total

    @property
    def total_after_rust(self) -> int:
        return self.run_after_rust.total

    @property
    def dividend(self) -> float | None:
        """This is what paying out in full would give a share, if the number of shares is known."""
        income = list(self.run.income.values())
        if None in income:
            return None
        amounts = list(per_share(self.run.position, self.run.revenue + sum(filter(None, income))).values())
        return amounts[0] if len(amounts) == 1 else None

    @property
    def doubts(self) -> tuple[str, ...]:
        unproven = [result for result in (self.run, self.run_after_rust) if not result.optimal]
        return next((result.doubts for result in unproven if result.doubts), ())

    def to_dict(self) -> dict[str, Any]:
        keys = ("company", "president", "cash", "price", "total", "dividend", "total_after_rust")
        data = {key: getattr(self, key) for key in keys} | {"trains": list(self.trains)}
        data["optimal"] = self.run.optimal and self.run_after_rust.optimal
        return data | {"doubts": list(self.doubts)} if self.doubts else data


@dataclass(frozen=True)
class Forecast:
    snapshot: Snapshot
    companies: tuple[CompanyForecast, ...]
    """These are in operating order, as far as that is known."""
    next_train: str | None

    @property
    def to_move(self) -> str | None:
        return self.snapshot.to_move

    def to_dict(self) -> dict[str, Any]:
        companies = [each.to_dict() for each in self.companies]
        notes = list(self.snapshot.state.lapses)
        return {
            "to_move": self.to_move,
            "next_train": self.next_train,
            "companies": companies,
            "notes": notes,
        }

    def __str__(self) -> str:
        state = self.snapshot.state
        who = f"{self.to_move} is to move" if self.to_move else "no company is known to be to move"
        where = ", ".join(filter(None, [state.title.full_name, state.round, f"phase {state.phase}"]))
        after = f"After the next {self.next_train}" if self.next_train else "After rust"
        heading = ("", "Company", "President", "Cash", "Price", "Trains", "Best run", "A share", after)
        rows = [f"{where}: {who}.", "", *columns([heading, *map(self._row, self.companies)], "<<<>><>>>"), ""]
        if all(each.to_dict()["optimal"] for each in self.companies):
            rows.append("Each run is proven best.")
        else:
            rows.append(f"A run marked {UNKNOWN} is not proven best. The others are.")
        rows += [f"Doubt, for {each.company}: {doubt}" for each in self.companies for doubt in each.doubts]
        return lines([*rows, *state.lapses])

    def _row(self, each: CompanyForecast) -> tuple[object, ...]:
        president = dict(self.snapshot.state.player_names).get(each.president or "", each.president)
        now, later = (
            f"{run.total}{'' if run.optimal else UNKNOWN}" for run in (each.run, each.run_after_rust)
        )
        cells = (
            each.company,
            president,
            each.cash,
            each.price,
            " ".join(each.trains),
            now,
            each.dividend,
            later,
        )
        return ">" if each.company == self.to_move else "", *["-" if cell is None else cell for cell in cells]


def forecast(snapshot: Snapshot, *, time_limit: float | None = None) -> Forecast:
    """Return every company's best run now, and once the bank's next train has rusted what it rusts.

    `time_limit` is for each run.

    >>> import bestrun
    >>> snapshot = bestrun.Snapshot.load("examples/at_the_table.toml")
    >>> [(each.company, each.total, each.total_after_rust) for each in bestrun.forecast(snapshot).companies]
    [('CLG', 60, 60)]
    """
    expect(snapshot, Snapshot, "see Snapshot.load")
    state = snapshot.state
    card = trains.coming(state)
    later = _after_next_train(state)
    later.doubts = carried(state.doubts, _after_next_train)
    rows = []
    for id in dict.fromkeys([*state.order, *state.companies]):
        if id not in state.companies or id in state.title.lines:  # a private railway never runs
            continue
        now = _best(snapshot.position(id), time_limit)
        position = now.position.with_trains([])  # if the new phase closes it
        if id in later.companies:
            position = within_limit(ready_to_run(later, id), id)
        is_same = position == now.position and not position.doubts
        sheet = snapshot.companies[id]
        after = now if is_same else _best(position, time_limit)
        rows.append(CompanyForecast(id, sheet.president, sheet.cash, sheet.price, sheet.trains, now, after))
    return Forecast(snapshot, tuple(rows), card.name if card else None)


def _after_next_train(state: GameState) -> GameState:
    state = state.copy()
    if card := trains.coming(state):
        moves.export_train(state, card.id, name=card.name)
        trains.rust_by(state, state.title.train_versions[card.type])  # any of its faces may be bought
    return state


def _best(position: Position, time_limit: float | None) -> Result:
    """Return the best run. A company that has no run that its rules demand earns nothing."""
    try:
        return solve(position, time_limit=time_limit)
    except Unreachable:
        return Result((), position, optimal=time_limit is None and not position.doubts, bound=0)
