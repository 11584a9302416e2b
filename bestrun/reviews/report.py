"""A review in words and tables."""

from bestrun.render.text import columns, lines
from bestrun.reviews.findings import Findings, ReviewedRun

Rows = list[tuple[object, ...]]
"""Its first row is the heading."""


def describe_review(review: Findings) -> str:
    runs, players = runs_table(review), players_table(review)
    parts = [
        [summary(review)],
        columns(runs, "><<<>>>" if review.game else "><<>>>") if review.runs else [],
        [f"Action {run.action}, {run.company}: {remark}" for run in review.runs for remark in remarks(run)],
        columns(companies_table(review), "<>>") if review.runs else [],
        columns(players, "<" + ">" * (len(players[0]) - 1)) if len(players) > 1 else [],
    ]
    return "\n\n".join(lines(part) for part in parts if part)


def remarks(run: ReviewedRun) -> list[str]:
    """In a followed game, a doubt says what the note does."""
    return list(run.doubts) or ([f"{run.note}."] if run.note else [])


def summary(review: Findings) -> str:
    short = [run for run in review.runs if run.short]
    state = "finished" if review.finished else f"as of {review.round}"
    verdict = (
        f"{len(short)} of {len(review.runs)} runs fell "
        f"short{' in revenue' if review.objective == 'revenue' else ''}"
    )
    if short:
        verdict += f", by {review.title.money(sum(run.short for run in short))} in all"
    if unproven := sum(not run.proven for run in review.runs):
        verdict = f"at least {verdict}. Time ran out on {unproven}, which may have fallen further short"
    if doubted := sum(bool(run.doubts) for run in review.runs):
        verdict += f". {doubted} {'is' if doubted == 1 else 'are'} in doubt"
    if traded := sum(run.shortfall > run.short for run in review.runs if review.objective == "total"):
        verdict += (
            f". In {traded}, a higher total would have cost a goal, "
            "revenue or subsidy, and that is not counted"
        )
    return f"{review.title.full_name}, {state}: {verdict}."


def runs_table(review: Findings) -> Rows:
    rows: Rows = [("Action", "Round", "Company", "President", "Played", "Best", "Short")]
    for run in review.runs:
        played = "?" if run.played is None else run.played
        rows.append(
            (
                run.action,
                run.round,
                run.company,
                review.players.get(run.player, ""),
                played,
                _best(run),
                run.short or "",
            )
        )
    return rows if review.game else [(*row[:3], *row[4:]) for row in rows]


def companies_table(review: Findings) -> Rows:
    left = review.short_by_company.items()
    rows = [(name, sum(run.company == name for run in review.runs), amount) for name, amount in left]
    return [("Company", "Runs", "Left on the table"), *rows]


def players_table(review: Findings) -> Rows:
    left, lost = review.short_by_player, review.lost_as_shareholder
    rows: Rows = [
        (
            "Player",
            "Final score" if review.finished else "Score so far",
            "Left on the table",
            "Lost as a shareholder",
        )
    ]
    for player, score in sorted(review.scores.items(), key=lambda item: -item[1]):
        rows.append((review.players.get(player, player), score, left.get(player), lost.get(player)))
    return rows if review.game else [row[:2] for row in rows]


def _best(run: ReviewedRun) -> str:
    return str(run.best.total) if not run.best.gap else f"{run.best.total} to {run.best.bound}"
