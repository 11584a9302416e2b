"""This module reviews a game: each run that was played, against the best that was open."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace

from bestrun.choosing import better_in_every_way
from bestrun.doubts import Answers, price_in, sentences
from bestrun.result import CheckedRun, Result
from bestrun.reviews.findings import ReviewedRun
from bestrun.reviews.report import Review
from bestrun.solving import Unreachable, check_options, solve
from hexgrid.support.errors import at
from routes import solver
from routes.model.problem import Objective
from routes.model.run import Run
from routes.options import Options
from titles.exports.loading import ExportSource, LoadedExport, load_export
from titles.exports.records import judge
from titles.exports.stream import PlayedRun, ReplayError
from titles.game import Game
from titles.model.doubts import unbounded_doubt
from titles.model.position import Position
from titles.model.title import Title
from titles.play.streams import ReplayedGame
from titles.timeline import open_stream

OTHER_RULES = "The game may have been played under other rules"


def review(
    export: ExportSource,
    *,
    time_limit: float | None = None,
    progress: Callable[[int, int], None] | None = None,
    objective: Objective = "total",
    title: Title | None = None,
    assume: Iterable[str] = (),
) -> Review:
    """Review an export, given as a file name or as data.

    If it cannot be played to its end, `error` says why, and the runs before that are still there.
    `time_limit` is for each run. `progress` is told how many actions are done, and how many there are.
    `objective` is what a run can fall short in. `title` is for a title of your own.
    `assume` has answers to doubts, which hold for each run that has them.

    >>> import bestrun
    >>> bestrun.review("examples/generated_1877.json").finished
    True
    """
    check_options(Options(objective, time_limit=time_limit))
    loaded = load_export(export)
    with at(loaded.label):
        stream = open_stream(loaded.export, title)
    runs = list[ReviewedRun]()
    records = loaded.export.actions
    answers = Answers(assume)
    error = None
    try:
        for done, record in enumerate(records, 1):
            runs += (_review_run(played, answers, objective, time_limit) for played in stream.play(record))
            if progress:
                progress(done, len(records))
    except ReplayError as refusal:
        error = f"{refusal}. {OTHER_RULES}"
    answers.check_all_used()
    game = Game.replayed(stream.replay) if isinstance(stream, ReplayedGame) else None
    error = error or loaded.cut_short or (_discrepancy(loaded, game) if game else None)
    scores = game.scores if game else loaded.export.result
    finished = game.finished if game else bool(scores) and not error
    players = loaded.export.players
    return Review(stream.title, players, scores, finished, stream.round, game, tuple(runs), error, objective)


def _review_run(
    played: PlayedRun, answers: Answers, objective: Objective, time_limit: float | None
) -> ReviewedRun:
    position = answers.given_to(played.position)
    payment = played.payment
    priced, note, reason = judge(played._replace(position=position))
    if reason:
        position = answers.given_to(replace(position, doubts=(unbounded_doubt(reason), *position.doubts)))
    best = _best(position, priced, time_limit)
    president = payment.president if payment else ""
    run = ReviewedRun(played.action, played.round, position.company, president, None, best, None, note)
    run = run._replace(proven=not best.cut_short, doubts=_doubts(best, priced))
    better: Run = best
    if priced:
        better, proven = better_in_every_way(best, priced, objective, time_limit)
        run = run._replace(run=CheckedRun(priced.routes, position), proven=proven)
    # A followed game may have been paid under older rules, and a run is compared under today's.
    earned = payment if payment and position.title.game else priced
    if earned is None:
        return run
    total = earned.revenue + earned.subsidy
    added = max(better.revenue - earned.revenue, 0)
    short = added if objective == "revenue" else max(better.total - total, 0)
    run = run._replace(played=total, short=short)
    if short:
        run = run._replace(
            better=best if better is best else CheckedRun(better.routes, best.position, doubts=best.doubts)
        )
    if payment:
        losses = tuple((player, stake * added) for player, stake in payment.stakes.items() if short and added)
        run = run._replace(losses=losses)
    return run


def _best(position: Position, priced: Run | None, time_limit: float | None) -> Result:
    if position.doubts:
        with suppress(Unreachable):
            return solve(position, time_limit=time_limit, start=priced)
    found = solver.solve(position.problem(), Options(time_limit=time_limit), (), priced)
    return Result(
        found.run.routes if found.run else (),
        position,
        found.optimal and not position.doubts,
        found.bound,
        engine=found.engine,
        earns_alone=found.earns_alone,
        cut_short=not found.optimal,
        doubts=sentences(position, lambda _: "the best run may be another"),
    )


def _doubts(best: Result, priced: Run | None) -> tuple[str, ...]:
    """Word the doubts that bear on the best total or, failing those, on what the played run earns."""
    position = best.position
    if best.doubts and not best.optimal:
        return best.doubts

    def difference(other: Position) -> str | None:
        total = priced and price_in(other, position, priced)
        if priced and isinstance(total, int) and total != priced.total:
            return f"the run that was played earns {position.title.money(total)}"
        return None

    return sentences(position, difference)


def _discrepancy(loaded: LoadedExport, game: Game) -> str | None:
    export = loaded.export
    if not export.result or (game.finished and export.result == game.scores):
        return None
    last = f"action {export.actions[-1]['id']}" if export.actions else "the set-up"
    if not game.finished:
        return f"the export records a result, but is cut short after {last}, before the game's end"
    return f"the game ends at {last} with scores other than those recorded. {OTHER_RULES}"
