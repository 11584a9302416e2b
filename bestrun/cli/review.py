"""This is the command `bestrun review`."""

from typing import Any

import click

import bestrun
from bestrun.cli.options import assume_option, json_option, objective_option, time_option, title_option
from bestrun.cli.output import BAD_INPUT, complain, progress_bar, show


@click.command()
@click.argument("file", metavar="EXPORT|LINK")
@click.option("--html", "page", metavar="FILE", help="Also write a page with a chart and pictures.")
@title_option
@assume_option
@time_option
@objective_option
@json_option
def review(file: str, page: str | None, title_file: str | None, as_json: bool, **settings: Any) -> None:
    """Compare every run of an 18xx.games export with the best that was open."""
    from bestrun.cli.writing import check_output
    from titles.formats.files import label, write_whole

    title = bestrun.load_title(title_file) if title_file else None
    if page:
        check_output(page, "page", file)
    with progress_bar("Reviewing") as progress:
        reviewed = bestrun.review(file, progress=progress, title=title, **settings)
    if page:
        write_whole(page, reviewed.to_html())
    show(reviewed, as_json)
    if reviewed.error:
        complain(f"{label(file)}: {reviewed.error}")
        raise click.exceptions.Exit(BAD_INPUT)
