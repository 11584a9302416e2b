"""These rules say what a company shares out besides what its routes earn."""

from typing import NamedTuple

from titles.formats.title_rules import FixedIncome
from titles.model.position import Position
from titles.model.state import GameState
from titles.model.title import Title


class Income(NamedTuple):
    """This is income that no route changes. Its amount is None if it turns on a price that is not known."""

    name: str
    amount: int | None


def income_of(position: Position, has_route: bool) -> list[Income]:
    """Return each fixed income that a run with a route, or with none, brings the company."""
    due = [(name, rule) for name, rule in position.fixed_income.items() if has_route or not rule.needs_route]
    found = [Income(name, _amount(position, rule)) for name, rule in due]
    return [each for each in found if each.amount != 0]


def total_of(income: list[Income]) -> int:
    return sum([each.amount or 0 for each in income])


def due_to(state: GameState, company: str, has_route: bool) -> int:
    if not state.title.fixed_income:
        return 0
    return total_of(income_of(Position.of(state, company), has_route))


def private_income(title: Title, private: str, phase: str) -> int:
    facts = title.privates[private]
    return facts.income_in.get(phase, facts.income)


def _amount(position: Position, rule: FixedIncome) -> int | None:
    title = position.title
    market = title.following and title.following.market
    reads_price = market and not rule.by_flag.keys().isdisjoint(market.flags.values())
    if reads_price and position.source.lapses and position.owner.books.price is None:
        return None
    amount = rule.amount + sum([rule.by_flag.get(flag, 0) for flag in position.flags])
    if rule.privates:
        amount += sum([private_income(title, name, position.phase) for name in position.privates])
    return amount
