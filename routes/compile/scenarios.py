"""Splits a problem by the choices that concern the whole run, so that the engines need know none of them.

Those choices are the *roles* of the trains: which get an improvement, which runs a route that is demanded,
and whose takings are lost; and the case of its rules that each train runs under.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations, product
from math import comb
from typing import NamedTuple

from hexgrid.placed import Hop
from routes.compile.cases import is_a_loss, priced_cases, refusal
from routes.compile.fixed import FixedTrack
from routes.compile.lowering import Runner
from routes.model.problem import Aim, Problem
from routes.model.rules import IfVisits, Unshared, flattened
from routes.model.run import IllegalRun, Route, Run
from routes.model.run_rules import ExclusiveTrack, Improvement, LoseATrain, OneRoute, RunRule
from routes.model.train import Train
from routes.referee import runs as referee
from routes.referee.hops import Journey
from routes.referee.runs import WAYS, Holdings
from routes.referee.stops import keeps

NO_RUN, NO_TRACK = Run(()), FixedTrack()
_LEFT_OUT_AT_FIRST = frozenset({ExclusiveTrack, IfVisits, Unshared})

Roles = tuple[tuple[RunRule, ...], ...]
"""By train."""


class Part(NamedTuple):
    """The trains of one class, which share no track with each other, and any with the rest."""

    trains: tuple[int, ...] = ()
    """Those that are free to run."""
    runners: tuple[Runner, ...] = ()
    """The same, as they run here."""
    track: FixedTrack = NO_TRACK
    compulsory: bool = False
    """Whether any of them must run."""
    least_subsidy: int = 0


class Scenario(NamedTuple):
    parts: tuple[Part, ...]
    """The one with the most trains comes last."""
    holdings: Holdings
    relaxed: bool
    """Whether some rule is left out until an answer breaks it: see `refinements`."""
    earned: Run = NO_RUN
    """The fixed routes, priced."""
    shut: frozenset[Hop] = frozenset()


def scenarios(problem: Problem, fixed: Sequence[Route] = (), objective: Aim = "total") -> Sequence[Scenario]:
    """Raises `IllegalRun` if the fixed routes are illegal."""
    free = tuple([number for number, train in enumerate(problem.trains) if not problem.idling_rule(train)])
    if not fixed:
        return _free_scenarios(problem.trains, free, problem.run_rules)
    taken = tuple([route.train for route in fixed])
    free = tuple([number for number in free if number not in taken])
    referee.price_run(problem, fixed, objective, whole=False)
    journeys, claims = referee.trace_run(problem, fixed), referee.claims_of(problem, fixed)
    tracks = {
        name: FixedTrack.of(problem, routes) for name, routes in referee.by_class(problem, fixed).items()
    }
    found = []
    for roles in _appointments(problem.trains, free, taken, problem.run_rules):
        earned = _price_fixed(problem, journeys, roles, objective)
        if earned and referee.bears_out(problem, _holdings(roles), claims):
            cases = _in_every_case(problem.trains, free, roles, problem.run_rules, tracks)
            found += [scenario._replace(earned=earned) for scenario in cases]
    return found


@lru_cache(maxsize=4096)
def _free_scenarios(
    trains: tuple[Train, ...], free: tuple[int, ...], run_rules: tuple[RunRule, ...]
) -> tuple[Scenario, ...]:
    found: list[Scenario] = []
    for roles in _appointments(trains, free, (), run_rules):
        found += _in_every_case(trains, free, roles, run_rules, {})
        WAYS.check(len(found))
    return tuple(found)


def _appointments(
    trains: tuple[Train, ...], free: tuple[int, ...], fixed: tuple[int, ...], run_rules: tuple[RunRule, ...]
) -> list[Roles]:
    """Each distinct way to hand out the roles."""
    ways: list[Roles] = [((),) * len(trains)]
    for rule in run_rules:
        distinct: dict[object, Roles] = {}
        for roles, holders in product(ways, _holders(trains, sorted(free + fixed), rule)):
            given = tuple((*held, rule) if number in holders else held for number, held in enumerate(roles))
            alike = Counter((trains[number], given[number]) for number in free)
            distinct.setdefault((frozenset(alike.items()), *(given[number] for number in fixed)), given)
            WAYS.check(len(distinct))
        ways = list(distinct.values())
    return ways


def _holders(trains: tuple[Train, ...], running: list[int], rule: RunRule) -> list[tuple[int, ...]]:
    if isinstance(rule, Improvement):
        takers = [number for number in running if rule.trains is None or trains[number].name in rule.trains]
        WAYS.check(comb(len(takers), min(rule.count, len(takers))))
        return list(combinations(takers, min(rule.count, len(takers))))
    if isinstance(rule, LoseATrain):
        for loss in filter(is_a_loss, flattened(each for train in trains for each in train.rules)):
            raise refusal(rule.name, loss.name)
    if isinstance(rule, ExclusiveTrack) or (
        isinstance(rule, LoseATrain) and len(running) < max(len(trains), 1)
    ):
        return [()]
    return [(number,) for number in running]


def _holdings(roles: Roles) -> Holdings:
    held = {
        number: tuple(role for role in own if isinstance(role, Improvement))
        for number, own in enumerate(roles)
    }
    return {number: improvements for number, improvements in held.items() if improvements}


def _price_fixed(problem: Problem, journeys: dict[int, Journey], roles: Roles, objective: Aim) -> Run | None:
    """None if the routes are not legal in these roles."""
    priced, holdings = [], _holdings(roles)
    for train, journey in journeys.items():
        demands = [rule for role in roles[train] if isinstance(role, OneRoute) for rule in role.rules]
        try:
            route = referee.price_journey(problem, train, journey, holdings.get(train, ()), objective)
        except IllegalRun:
            return None
        if not keeps(problem, demands, journey.places):
            return None
        if not any(isinstance(role, LoseATrain) for role in roles[train]):
            priced.append(route)
    return Run(tuple(priced))


def _in_every_case(
    trains: tuple[Train, ...],
    free: tuple[int, ...],
    roles: Roles,
    run_rules: tuple[RunRule, ...],
    tracks: dict[str, FixedTrack],
) -> Iterator[Scenario]:
    cases = {number: runners for number in free if (runners := _runners(trains[number], roles[number]))}
    lineups: list[tuple[Runner, ...]] = [()]
    for runners in cases.values():
        lineups = [(*lineup, runner) for lineup in lineups for runner in runners]
        if len(lineups) > 1:  # like trains can take the same cases in another order
            lineups = list({frozenset(Counter(lineup).items()): lineup for lineup in lineups}.values())
            WAYS.check(len(lineups))
    for lineup in lineups:
        parts = {name: Part(track=track) for name, track in tracks.items()}
        for number, runner in zip(cases, lineup, strict=True):
            part = parts.get(runner.train.track_class, Part())
            parts[runner.train.track_class] = Part(
                (*part.trains, number),
                (*part.runners, runner),
                part.track,
                part.compulsory or runner.compulsory,
            )
        stated = [*run_rules, *[rule for runner in lineup for rule in runner.train.rules]]
        relaxed = not _LEFT_OUT_AT_FIRST.isdisjoint(map(type, stated))
        in_order = sorted(parts.values(), key=lambda part: len(part.trains)) or [Part()]
        yield Scenario(tuple(in_order), _holdings(roles), relaxed)


@lru_cache(maxsize=4096)
def _runners(train: Train, roles: tuple[RunRule, ...]) -> list[Runner]:
    """One for each case of the train in these roles; none if it may as well stay idle."""
    compulsory = unpaid = False
    for role in roles:
        if isinstance(role, Improvement):
            train = train.improved(role)
        elif isinstance(role, OneRoute):
            train, compulsory = train.with_demands(role.rules), True
        else:
            unpaid = True
    return [Runner(case, compulsory, unpaid) for case in priced_cases(train) if compulsory or not unpaid]
