"""A problem's joined rules are sorted here by kind, apart from the ordinary problem that is left."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import get_args

from hexgrid.support.errors import BadInput, quote
from hexgrid.support.limits import UNLIMITED
from routes.model import joined_rules, rules
from routes.model.arguments import refusal
from routes.model.joined_rules import JoinedRule
from routes.model.problem import Problem
from routes.model.run_rules import OneRoute, RunRule
from routes.model.stops import Stops
from routes.model.train import Train

_JOINED = frozenset(get_args(JoinedRule))


class Joining:
    """Some of its rules *pool* what the routes earn, and the rest *link* them by their stops."""

    def __init__(self, trains: tuple[Train, ...], stated: tuple[RunRule, ...]) -> None:
        self.homes = [rule for rule in stated if isinstance(rule, joined_rules.Home)]
        self.meetings = [rule for rule in stated if isinstance(rule, joined_rules.Meeting)]
        self.group_bonuses = [rule for rule in stated if isinstance(rule, joined_rules.GroupBonus)]
        self.riders = {
            number: rule
            for rule in stated
            for number, train in enumerate(trains)
            if isinstance(rule, joined_rules.Rider) and train.name in rule.trains
        }
        self.paid_once = next((rule for rule in stated if isinstance(rule, joined_rules.PaidOnce)), None)
        self.covered = [rule for rule in stated if isinstance(rule, joined_rules.CoveredHexes)]
        chains = [rule for rule in stated if isinstance(rule, joined_rules.Chains)]
        self.chains = chains[0] if chains else None
        self.chained = [n for n, train in enumerate(trains) if chains and train.name in chains[0].trains]
        self.short = frozenset([number for number in self.chained if trains[number].name in chains[0].short])
        self._others = tuple([rule for rule in stated if not isinstance(rule, JoinedRule)])
        self._loose_trains = tuple([self._loosened(number, train) for number, train in enumerate(trains)])
        if self.paid_once:
            for obstacle in self._obstacles(trains, chains[1:]):
                raise refusal(self.paid_once.name, obstacle)
        elif pooling := self.covered or chains:
            raise BadInput(f"the rule {quote(pooling[0].name)} needs the rule that a stop is paid once")

    def loosened(self, problem: Problem) -> Problem:
        """Return the problem without its joined rules. Riders are idle, and all pooled stops are paid."""
        return problem._replace(trains=self._loose_trains, run_rules=self._others)

    def _loosened(self, number: int, train: Train) -> Train:
        if number in self.riders:
            return idled(train, self.riders[number].name)
        if not self.paid_once:
            return train
        kept = [rule for rule in train.rules if not isinstance(rule, rules.PaysOnly)]
        return train.with_only(tuple(kept), pays=None, small_pays=0)

    def _obstacles(
        self, trains: Sequence[Train], more_chains: Sequence[joined_rules.Chains]
    ) -> Iterator[str]:
        """Yield the name of each thing that cannot be solved where earnings are pooled."""
        yield from (rule.name for rule in self.group_bonuses)
        yield from (rule.name for rule in more_chains)
        yield from (rule.name for rule in self._others if goal_of(rule) is None)
        if len({train.track_class for train in trains}) < len(trains):
            yield "no two routes use the same track"
        for number, train in enumerate(trains):
            keys = ("column", "alternative", "skips", "passes", "pays_last")
            yield from (key for key in keys if getattr(train, key))
            if train.percent != 100:
                yield "percent"
            if train.most_small_paid < UNLIMITED:
                yield "most_small_paid"
            if train.multiplier != 1:
                yield "multiplier"
            if train.local and number in self.chained:
                yield "local"
            if number in self.chained:
                yield from (rule.name for rule in self.covered if rule.counts(train.name))
            for rule in train.rules:
                restricts = isinstance(rule, rules.Restriction) and rules.only_restricts(rule)
                if not restricts and not isinstance(rule, rules.PaysOnly | rules.NeedsToken | rules.NoReturn):
                    yield rule.name


_joining = lru_cache(maxsize=1024)(Joining)


def joining_of(problem: Problem) -> Joining | None:
    """Return the problem's joined rules, or None if its run is the sum of its routes."""
    if not problem.run_rules or _JOINED.isdisjoint(map(type, problem.run_rules)):
        return None
    return _joining(problem.trains, problem.run_rules)


def goal_of(rule: RunRule) -> Stops | None:
    """Return the stops, if all that the rule demands is that some route visits one of them."""
    match rule:
        case OneRoute(rules=[rules.Require(stops=stops, count=1)], train=None):
            return stops
        case _:
            return None


def idled(train: Train, reason: str) -> Train:
    return train.with_only((*train.rules, rules.NeedsToken(reason, Stops(hexes=()))), alternative=None)
