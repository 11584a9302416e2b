"""This is the command `bestrun table`."""

import gc
import sys
from contextlib import closing
from typing import Any

import click

import bestrun
from bestrun.cli.options import assume_option, title_option
from bestrun.cli.output import note, say

USUAL_PORT = 8018
PORTS = click.IntRange(0, 65535)


@click.command()
@click.argument("file", required=False, metavar="[POSITION|EXPORT|LINK|TITLE]")
@title_option
@click.option("--action", type=int, metavar="N", help="In an export, the position as action N is taken.")
@click.option("--company", metavar="NAME", help="The company to run first.")
@assume_option
@click.option(
    "--allow-host", "hosts", multiple=True, metavar="HOST[:PORT]", help="Let the page follow games there too."
)
@click.option(
    "--port", type=PORTS, default=USUAL_PORT, metavar="N", help=f"By default {USUAL_PORT}; 0 for any."
)
@click.option(
    "--host", default="127.0.0.1", metavar="ADDRESS", help="0.0.0.0 lets a phone on the same network join."
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def table(file: str | None, port: int, host: str, no_browser: bool, **given: Any) -> None:
    """Click a board in on a local page, and see the best run."""

    try:
        from bestrun.table.journal import Journal
        from bestrun.table.serving import EVERYWHERE, listen, serve
    except ImportError:
        raise bestrun.BadInput(
            'the page needs the "table" extra: in the clone, run pip install ".[table]"'
        ) from None
    from bestrun.table.session import Session
    from bestrun.table.start import Start

    def announce(addresses: list[str]) -> None:
        say(*addresses)
        if host in EVERYWHERE:
            note("for a phone, this machine's address on the network goes in place of 127.0.0.1")
        if session.news:
            note(session.news)
        if session.now.must_choose:
            note("the file and the table have both changed; the page asks which board to go on with")
        if session.is_resumed:
            note("carrying on where this table was left; Ctrl-C stops it")
        else:
            note("Ctrl-C stops the table")
        if not no_browser:
            click.launch(addresses[-1])

    start = Start(file, **given)
    with listen(host, port) as listener, closing(Journal(start.journal_path())) as journal:
        session = Session(start, journal)
        gc.set_threshold(5_000)  # the other commands seldom collect, since they are soon over
        sys.setswitchinterval(0.001)  # a tap passes between threads several times
        serve(session, host, listener, announce)
