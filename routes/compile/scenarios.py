"""A problem is split here by the choices that concern the whole run, so that the engines need know none.

Those choices are the *roles* of the trains: which get an improvement, which runs a route that is demanded,
and whose earnings are lost; and the case of its rules that each train runs under.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import combinations, product
from math import comb
from typing import NamedTuple

from hexgrid.placed import Hop
from routes.compile.bypasses import needs_bypasses
from routes.compile.cases import priced_cases
from routes.compile.fixed import FixedTrack
from routes.compile.lowering import Runner
from routes.model.arguments import refusal
from routes.model.problem import Aim, Problem
from routes.model.rules import Forbid, IfVisits, Unshared, flattened, is_a_loss
from routes.model.run import IllegalRun, Route, Run
from routes.model.run_rules import (
    ExclusiveTrack,
    FreeEdge,
    Improvement,
    LoseATrain,
    OnceBonus,
    OneRoute,
    RunRule,
)
from routes.model.stops import Stops
from routes.model.train import Train
from routes.referee import once
from routes.referee import runs as referee
from routes.referee.hops import Journey
from routes.referee.runs import Holdings
from routes.referee.stops import keeps
from routes.referee.whole_run import WAYS

NO_RUN = Run(())
NO_TRACK = FixedTrack()
_LEFT_OUT_AT_FIRST = frozenset({ExclusiveTrack, FreeEdge, IfVisits, OnceBonus, Unshared})

Trains = tuple[Train, ...]
Numbers = tuple[int, ...]  # of trains
RunRules = tuple[RunRule, ...]
Roles = tuple[RunRules, ...]  # by train


class Part(NamedTuple):
    """These are the trains of one class, which share no track with each other, and any with the rest."""

    trains: Numbers = ()  # those that are free to run
    runners: tuple[Runner, ...] = ()  # the same, as they run here
    track: FixedTrack = NO_TRACK
    compulsory: bool = False  # whether any of them must run
    min_subsidy: int = 0


class Scenario(NamedTuple):
    parts: tuple[Part, ...]  # the one with the most trains comes last
    holdings: Holdings
    relaxed: bool  # whether some rule is left out until an answer breaks it: see `refinements`
    earned: Run = NO_RUN  # the fixed routes, priced
    shut: frozenset[Hop] = frozenset()
    version: int = 0  # which of the problem's versions it belongs to


def scenarios(problem: Problem, fixed: Sequence[Route] = (), objective: Aim = "total") -> Sequence[Scenario]:
    """Return every scenario, or raise `IllegalRun` if the fixed routes are illegal."""
    versions = problem.versions()
    if len(versions) == 1:
        return _of_version(problem, fixed, objective)
    referee.price_run(problem, fixed, objective, whole=False)
    found: list[Scenario] = []
    lineups = [Counter(version.trains) for version in versions]
    for number, version in enumerate(versions):
        if fixed or lineups[number] not in lineups[:number]:
            with suppress(IllegalRun):  # the fixed routes need be legal in only one version
                found += [each._replace(version=number) for each in _of_version(version, fixed, objective)]
    return found


def _of_version(problem: Problem, fixed: Sequence[Route], objective: Aim) -> Sequence[Scenario]:
    free = tuple([number for number, train in enumerate(problem.trains) if not problem.idling_rule(train)])
    _check_free_hexes(problem)
    if not fixed:
        return _free_scenarios(problem.trains, free, problem.run_rules)
    taken = tuple([route.train for route in fixed])
    free = tuple([number for number in free if number not in taken])
    referee.price_version(problem, sorted(fixed, key=lambda route: route.train), objective, whole=False)
    journeys = referee.trace_run(problem, fixed)
    claims = referee.claims_of(problem, fixed)
    classes = referee.by_class(problem, fixed)
    tracks = {name: FixedTrack.of(problem, routes) for name, routes in classes.items()}
    found = []
    for roles in _role_assignments(problem.trains, free, taken, problem.run_rules):
        for sharing in _fixed_sharings(problem, journeys):
            earned = _price_fixed(once.shared_out(problem, sharing), journeys, roles, objective)
            if earned and referee.bears_out(problem, _holdings(roles), claims):
                left = tuple(tuple(role for role in own if role not in sharing) for own in roles)
                cases = _in_every_case(problem.trains, free, left, problem.run_rules, tracks)
                found += [scenario._replace(earned=earned) for scenario in cases]
    return found


def _fixed_sharings(problem: Problem, journeys: dict[int, Journey]) -> list[once.Sharing]:
    """Return each way to give the bonuses that are paid once to the fixed routes, or to leave them."""
    ways: list[once.Sharing] = [{}]
    for bonus in once.bonuses_of(problem):
        ways += [way | {bonus: train} for way in ways for train in once.rivals(problem, bonus, journeys)]
        WAYS.check(len(ways))
    return ways


def _check_free_hexes(problem: Problem) -> None:
    """Refuse a board on which the one large stop of a train with free hexes cannot simply be counted."""
    for train in problem.trains:
        if not train.small_stops:
            continue
        offered = [rule for rule in problem.run_rules if isinstance(rule, Improvement) and rule.free_hexes]
        if train.free_hexes or offered:
            places = [place for tile in problem.board.tiles.values() for place in tile.places]
            costs = {place.stop.visit_cost for place in places if place.kind not in train.small}
            if any(cost != 1 and cost <= train.stops + train.small_stops for cost in costs):
                raise refusal("free hexes", "visit_cost")


@lru_cache(maxsize=4096)
def _free_scenarios(trains: Trains, free: Numbers, run_rules: RunRules) -> tuple[Scenario, ...]:
    found: list[Scenario] = []
    for roles in _role_assignments(trains, free, (), run_rules):
        found += _in_every_case(trains, free, roles, run_rules, {})
        WAYS.check(len(found))
    return tuple(found)


def _role_assignments(trains: Trains, free: Numbers, fixed: Numbers, run_rules: RunRules) -> list[Roles]:
    """Return each distinct way to hand out the roles."""
    ways: list[Roles] = [((),) * len(trains)]
    for rule in run_rules:
        distinct: dict[object, Roles] = {}
        for roles, holders in product(ways, _holders(trains, sorted(free + fixed), rule, run_rules)):
            if isinstance(rule, Improvement) and referee.is_excluded(rule, [roles[n] for n in holders]):
                continue
            given = tuple((*held, rule) if number in holders else held for number, held in enumerate(roles))
            alike = Counter((trains[number], given[number]) for number in free)
            distinct.setdefault((frozenset(alike.items()), *(given[number] for number in fixed)), given)
            WAYS.check(len(distinct))
        ways = list(distinct.values())
    return ways


def _holders(trains: Trains, running: list[int], rule: RunRule, run_rules: RunRules) -> list[tuple[int, ...]]:
    if isinstance(rule, Improvement):
        takers = [number for number in running if rule.trains is None or trains[number].name in rule.trains]
        rivals = [each for each in run_rules if isinstance(each, Improvement) and rule.excludes(each)]
        taken = sum([rival.count for rival in rivals if rival is not rule])
        sizes = range(min(rule.count, max(len(takers) - taken, 0)), min(rule.count, len(takers)) + 1)
        if any(each.name in rule.replaces for train in trains for each in train.rules):
            sizes = range(sizes.stop)
        WAYS.check(sum([comb(len(takers), size) for size in sizes]))
        return [holders for size in reversed(sizes) for holders in combinations(takers, size)]
    if isinstance(rule, LoseATrain):
        for loss in filter(is_a_loss, flattened(each for train in trains for each in train.rules)):
            raise refusal(rule.name, loss.name)
        if len(running) < max(len(trains), 1):
            return [()]
    if isinstance(rule, OnceBonus | FreeEdge):  # every train has it, until an answer breaks it
        return [tuple(running)]
    if isinstance(rule, OneRoute):
        return [(number,) for number in running if rule.train in (None, number)]
    return [()] if isinstance(rule, ExclusiveTrack) else [(number,) for number in running]


def _holdings(roles: Roles) -> Holdings:
    held = [tuple(role for role in own if isinstance(role, Improvement)) for own in roles]
    return {number: improvements for number, improvements in enumerate(held) if improvements}


def _price_fixed(problem: Problem, journeys: dict[int, Journey], roles: Roles, objective: Aim) -> Run | None:
    """Price the fixed routes, or return None if they are not legal in these roles."""
    priced = []
    holdings = _holdings(roles)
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
    trains: Trains, free: Numbers, roles: Roles, run_rules: RunRules, tracks: dict[str, FixedTrack]
) -> Iterator[Scenario]:
    cases = {number: runners for number in free if (runners := _runners(trains[number], roles[number]))}
    lineups: list[tuple[Runner, ...]] = [()]
    for runners in cases.values():
        lineups = [(*lineup, runner) for lineup in lineups for runner in runners]
        if len(lineups) > 1:  # like trains can take the same cases in another order
            lineups = list({frozenset(Counter(lineup).items()): lineup for lineup in lineups}.values())
            WAYS.check(len(lineups))
    for lineup in lineups:
        classes: dict[str, dict[int, Runner]] = {name: {} for name in tracks}
        for number, runner in zip(cases, lineup, strict=True):
            classes.setdefault(runner.train.track_class, {})[number] = runner
        parts = []
        for name, own in classes.items():
            compulsory = any(runner.compulsory for runner in own.values())
            parts.append(Part(tuple(own), tuple(own.values()), tracks.get(name, NO_TRACK), compulsory))
        stated = [*run_rules, *[rule for runner in lineup for rule in runner.train.rules]]
        relaxed = not _LEFT_OUT_AT_FIRST.isdisjoint(map(type, stated))
        relaxed |= any(map(needs_bypasses, lineup))
        in_order = sorted(parts, key=lambda part: len(part.trains)) or [Part()]
        yield Scenario(tuple(in_order), _holdings(roles), relaxed)


def assumed(rule: FreeEdge) -> Forbid:
    """Return a rule that forbids nothing, and marks a train that is taken to have the free edge."""
    return Forbid(f"{rule.name} at {rule.hex}", Stops(()))


@lru_cache(maxsize=4096)
def _runners(train: Train, roles: RunRules) -> list[Runner]:
    """Return a runner for each case of the train in these roles, or none if it may as well stay idle."""
    compulsory = unpaid = False
    for role in roles:
        if isinstance(role, Improvement):
            train = train.improved(role)
        elif isinstance(role, OneRoute):
            train = train.with_only((*train.rules, *role.rules))
            compulsory = True
        elif isinstance(role, OnceBonus):
            train = train.with_only((*train.rules, *role.rules))
        elif isinstance(role, FreeEdge):
            if train.hexes is not None:
                train = train.with_only((*train.rules, assumed(role)), hexes=train.hexes + 1)
        else:
            unpaid = True
    return [Runner(case, compulsory, unpaid) for case in priced_cases(train) if compulsory or not unpaid]
