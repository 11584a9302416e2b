"""Follows an export record by record, and gives each position with its doubts."""

import shlex
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from itertools import combinations

from hexgrid.support.errors import BadInput, quote
from routes.model.run import IllegalRun
from titles.exports import route_reading as site
from titles.exports.entries import Entry, entries_in
from titles.exports.log import Export
from titles.exports.stream import PlayedRun, known_options, stopping_at
from titles.follow.families import FOLLOWERS
from titles.follow.follower import Follower
from titles.follow.foresight import Foresight
from titles.follow.suspicions import Suspicion
from titles.formats.export_file import Record
from titles.model.position import Doubt, Position, opposite, unbounded_doubt
from titles.model.title import Title
from titles.model.title_reader import with_options

MOST_QUESTIONS = 8
MOST_COMBINED = 6


class FollowedGame:
    def __init__(self, title: Title, export: Export) -> None:
        assert title.following
        players, least = len(export.players), title.following.least_players
        chosen = known_options(title, export)
        options = frozenset(option for option in chosen if players >= least.get(option, 0))
        self.title = with_options(title, options)
        follower = FOLLOWERS.get(title.following.family or "", Follower)
        self._follower = follower(self.title, options, players, export.seed, Foresight(export.actions))
        self._follower.set_up()
        self._count = 0

    @property
    def round(self) -> str:
        return self._follower.round

    def play(self, record: Record) -> Iterator[PlayedRun]:
        with stopping_at(record, "followed"):
            actions = entries_in(record, self._count)
            self._count += len(actions)
            for action in actions:
                self._follower.prepare(action)
                if action.type == "run_routes":
                    yield self._run(record["id"], action)
                self._follower.apply(action)

    def approach(self, record: Record) -> None:
        """Make the changes that the record shows to have come before it. It is then never played."""
        with stopping_at(record, "followed"):
            self._follower.prepare(entries_in(record, self._count)[0])

    def due_to_run(self) -> str | None:
        return self._follower.due_to_run()

    def position(self, company: str | None = None) -> Position:
        """Nothing is played after this."""
        name = None if company is None else self.title.company(company)
        self._follower.wind_up(name)
        name = name or self.due_to_run()
        if name is None:
            raise BadInput("no company is due to run; name the one to solve for")
        if name in self._follower.ledger.firms:
            self._follower.ready_for_next_run(name)
        return self._with_doubts(name)

    def _run(self, id: int, action: Entry) -> PlayedRun:
        if action.actor != "company":
            raise BadInput(f"{quote(action.entity)} is no company, and cannot run")
        routes, follower = action.record.get("routes") or [], self._follower
        questions = follower.open_questions(action.entity)
        if questions and not _bears_out(_position(follower, action.entity), routes):
            for suspicion in questions[:MOST_QUESTIONS]:
                if _bears_out(self._if_so([suspicion], action.entity), routes):
                    follower.suspicions[suspicion.key] = suspicion
                    follower.settle(suspicion.key)
                    break
        position = self._with_doubts(action.entity)
        if follower.prices and action.revenue() is None:
            follower.priced_run = _revenue(position, routes)
        return PlayedRun(id, follower.round, position, routes)

    def _with_doubts(self, company: str) -> Position:
        """What the rest of the log makes likely is taken to be so."""
        follower = self._follower
        questions = follower.open_questions(company)
        if not questions:
            return _position(follower, company)
        likely = [each for each in questions if follower.is_likely(each)]
        position = self._if_so(likely, company) or _position(follower, company)
        doubts = []
        for size in range(1, len(questions) + 1) if len(questions) <= MOST_COMBINED else (1,):
            for otherwise in combinations(questions, size):
                other = self._if_so(
                    [each for each in questions if (each in likely) != (each in otherwise)], company
                )
                if other:
                    doubts.append(_doubt(otherwise, likely, other))
        if len(questions) > MOST_COMBINED:
            doubts.append(unbounded_doubt("The export leaves too much open to try every combination."))
        if all(doubt.position == position for doubt in doubts):
            return position
        return replace(position, doubts=tuple(doubts))

    def _if_so(self, suspicions: list[Suspicion], company: str) -> Position | None:
        """None if the company would then not be in play."""
        follower = self._follower
        if suspicions:
            layout = follower.ledger.layout
            shared = (self.title, follower.rules, follower.foresight, layout.tiles, layout.board())
            follower = deepcopy(follower, {id(each): each for each in shared})
            for suspicion in suspicions:
                suspicion.come_true(follower.ledger)
        return _position(follower, company) if company in follower.ledger.firms else None


def _doubt(otherwise: Sequence[Suspicion], likely: list[Suspicion], position: Position) -> Doubt:
    """Return the doubt that each of these is other than it is taken to be."""
    keys = tuple(opposite(each.key) if each in likely else each.key for each in otherwise)
    words = " and ".join(each.denial if each in likely else each.supposition for each in otherwise)
    evidence = " and ".join(dict.fromkeys(each.evidence for each in otherwise))
    if_so = shlex.quote(",".join(keys))
    if_not = shlex.quote(",".join(map(opposite, keys)))
    return Doubt(
        keys,
        f"The export does not show whether {words}.",
        f"To settle it, look on the site at {evidence}; if it is so, solve with --assume {if_so}, "
        f"and if not, with --assume {if_not}.",
        position,
    )


def _position(follower: Follower, company: str) -> Position:
    ledger = follower.ledger
    return (
        ledger.position(company, follower.turn) if company == follower.current else ledger.position(company)
    )


def _revenue(position: Position, routes: object) -> int:
    """0 if the routes do not fit, which leaves the share price as low as it can be."""
    try:
        return site.misfit(position, site.read_site_routes(position.title, routes))[0].revenue
    except (BadInput, IllegalRun):
        return 0


def _bears_out(position: Position | None, routes: object) -> bool:
    """Whether the recorded routes are legal there, and earn what is recorded."""
    try:
        return (
            position is not None
            and not site.misfit(position, site.read_site_routes(position.title, routes))[1]
        )
    except (BadInput, IllegalRun):
        return False
