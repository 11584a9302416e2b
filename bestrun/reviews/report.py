"""A review in words and tables."""

from bestrun.render.text import columns, lines
from bestrun.reviews.findings import Findings, ReviewedRun

Rows = list[tuple[object, ...]]
"""Its first row is the heading."""


def describe_review(review: Findings) -> str:
    notes = [f"Action {run.action}, {run.company}: {run.note}." for run in review.runs if run.note]
    parts = [
        [summary(review)],
        columns(runs_table(review), "><<<>>>") if review.runs else [],
        notes,
        columns(companies_table(review), "<>>") if review.runs else [],
        columns(players_table(review), "<>>"),
    ]
    return "\n\n".join(lines(part) for part in parts if part)


def summary(review: Findings) -> str:
    game, short = review.game, [run for run in review.runs if run.shortfall]
    state = "finished" if game.finished else f"as of {game.round}"
    left = game.title.money(sum(run.shortfall for run in short))
    verdict = f"{len(short)} of {len(review.runs)} runs fell short"
    if short:
        verdict += f", by {left} in all"
    if unproven := sum(not run.best.optimal for run in review.runs):
        verdict = f"at least {verdict}. Time ran out on {unproven}, which may have fallen further short"
    return f"{game.title.full_name}, {state}: {verdict}."


def runs_table(review: Findings) -> Rows:
    names = dict(review.game.setup.players)
    rows = [
        (
            run.action,
            run.round,
            run.company,
            names.get(run.player, ""),
            run.played,
            _best(run),
            run.shortfall or "",
        )
        for run in review.runs
    ]
    return [("Action", "Round", "Company", "President", "Played", "Best", "Short"), *rows]


def companies_table(review: Findings) -> Rows:
    left = review.shortfall_by_company.items()
    rows = [(name, sum(run.company == name for run in review.runs), amount) for name, amount in left]
    return [("Company", "Runs", "Left on the table"), *rows]


def players_table(review: Findings) -> Rows:
    names, left = dict(review.game.setup.players), review.shortfall_by_player
    ranked = sorted(review.scores.items(), key=lambda item: -item[1])
    heading = ("Player", "Final score" if review.game.finished else "Score so far", "Left on the table")
    return [heading, *((names[player], score, left[player]) for player, score in ranked)]


def _best(run: ReviewedRun) -> str:
    return str(run.best.total) if run.best.optimal else f"{run.best.total} to {run.best.bound}"
