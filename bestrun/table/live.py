"""This module fetches a live game: only from a site that is allowed, and only so often unless asked."""

import math
import time
from collections.abc import Iterable

from bestrun.table.recorded import RecordedGame
from hexgrid.support.errors import BadInput, quote
from titles.exports import links
from titles.exports.loading import load_export
from titles.model.title import Title

INTERVAL = 60.0  # seconds


class Sites:
    """`hosts` are those allowed besides 18xx.games, each with its port if its links have one."""

    def __init__(self, hosts: Iterable[str], own_title: Title | None) -> None:
        self.hosts = {links.SITE, *(host.lower() for host in hosts)}
        self.own_title = own_title
        self._asked_at = -math.inf

    @property
    def is_due(self) -> bool:
        return time.monotonic() - self._asked_at >= INTERVAL

    def checked(self, text: str) -> links.Link:
        link = links.read_link(text)
        if (host := host_of(link)) not in self.hosts:
            raise BadInput(
                f"to follow a game on {quote(host)}, start the table with --allow-host and that name"
            )
        return link

    def fetch(self, text: str) -> RecordedGame:
        link = self.checked(text)
        self._asked_at = time.monotonic()
        return RecordedGame(load_export(links.fetch(link)), self.own_title, link=text.strip())


def host_of(link: links.Link) -> str:
    return link.origin.partition("://")[2]
