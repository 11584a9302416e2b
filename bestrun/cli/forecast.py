"""This is the command `bestrun forecast`."""

import click

import bestrun
from bestrun.cli.options import action_option, assume_option, json_option, time_option, title_option
from bestrun.cli.output import show


@click.command()
@click.argument("file", metavar="POSITION|EXPORT|LINK")
@title_option
@action_option
@assume_option
@time_option
@json_option
def forecast(
    file: str,
    title_file: str | None,
    action: int | None,
    assume: tuple[str, ...],
    time_limit: float | None,
    as_json: bool,
) -> None:
    """Show every company in operating order, with its books and its best run."""
    snapshot = bestrun.Snapshot.load(file, action, bestrun.load_title(title_file) if title_file else None)
    for answer in assume:
        snapshot = snapshot.assuming(answer)
    show(bestrun.forecast(snapshot, time_limit=time_limit), as_json)
