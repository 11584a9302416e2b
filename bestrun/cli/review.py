"""`bestrun review`"""

import click

from bestrun.cli.options import json_option, time_option
from bestrun.cli.output import BAD_INPUT, complain, progress_bar, say_json


@click.command()
@click.argument("file", metavar="EXPORT")
@click.option("--html", "page", metavar="FILE", help="Also write a page with a chart and pictures.")
@time_option
@json_option
def review(file: str, page: str | None, time_limit: float | None, as_json: bool) -> None:
    """Compare every run of an 18xx.games export with the best that was open."""
    from bestrun.reviews import reviewing
    from titles.formats.files import label, refuse_to_overwrite, write_whole

    if page:
        refuse_to_overwrite(page, [file])
    with progress_bar("Reviewing") as progress:
        reviewed = reviewing.review(file, time_limit=time_limit, progress=progress)
    if page:
        write_whole(page, reviewed.to_html())
    if as_json:
        say_json(reviewed.to_dict())
    else:
        click.echo(reviewed)
    if reviewed.error:
        complain(f"{label(file)}: {reviewed.error}")
        raise click.exceptions.Exit(BAD_INPUT)
