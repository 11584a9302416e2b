"""`bestrun table`"""

import gc
import sys
from contextlib import closing

import click

from bestrun.cli.options import title_option
from bestrun.cli.output import note, say

USUAL_PORT = 8018


@click.command()
@click.argument("file", required=False, metavar="[POSITION|EXPORT|TITLE]")
@title_option
@click.option("--action", type=int, metavar="N", help="In an export, the position as action N is taken.")
@click.option("--company", metavar="NAME", help="The company to run first.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=USUAL_PORT,
    metavar="N",
    help=f"By default {USUAL_PORT}; 0 for any.",
)
@click.option(
    "--host", default="127.0.0.1", metavar="ADDRESS", help="0.0.0.0 lets a phone on the same network join."
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def table(
    file: str | None,
    title_file: str | None,
    action: int | None,
    company: str | None,
    port: int,
    host: str,
    no_browser: bool,
) -> None:
    """Click a board in on a local page, and see the best run."""
    from hexgrid.support.errors import BadInput

    try:
        from bestrun.table.journal import Journal, journal_for
        from bestrun.table.serving import EVERYWHERE, listen, serve
    except ImportError:
        raise BadInput('the page needs the "table" extra: in the clone, run pip install ".[table]"') from None
    from bestrun.table.sitting import Sitting
    from bestrun.table.start import Start

    def announce(addresses: list[str]) -> None:
        say(*addresses)
        if host in EVERYWHERE:
            note("for a phone, this machine's address on the network goes in place of 127.0.0.1")
        note(
            "carrying on where this table was left; Ctrl-C stops it"
            if sitting.is_resumed
            else "Ctrl-C stops the table"
        )
        if not no_browser:
            click.launch(addresses[-1])

    start = Start(file, title_file, action, company)
    with (
        listen(host, port) as listener,
        closing(Journal(journal_for(*start.names, action, company if start.export else None))) as journal,
    ):
        sitting = Sitting(start, journal)
        gc.set_threshold(5_000)  # the other commands seldom collect, since they are soon over
        sys.setswitchinterval(0.001)  # a tap passes between threads several times
        serve(sitting, host, listener, announce)
