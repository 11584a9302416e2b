"""Fetches a game from its link on 18xx.games, or on any other site that runs its code."""

import re
import time
from typing import Any, NamedTuple

from hexgrid.support.errors import BadInput, quote
from titles.formats.decoding import FILE_SIZE, decode, parse_json

SITE = "18xx.games"
TIME_LIMIT = 30.0  # seconds
_LINK = re.compile(rf"\s*(https?://|(www\.)?{re.escape(SITE)}/)", re.IGNORECASE)


class Link(NamedTuple):
    origin: str
    """This is the scheme, the host and any port."""
    game: str
    action: int | None
    """The page shows the game just after this action."""


def is_link(source: object) -> bool:
    return isinstance(source, str) and _LINK.match(source) is not None


def read_link(text: str) -> Link:
    """Read the address of a game's page, with or without its tab and its action."""
    import httpx

    try:
        url = httpx.URL(text.strip() if "://" in text else f"https://{text.strip()}")
    except httpx.InvalidURL as error:
        raise BadInput(f"this is not a link: {error}") from None
    if url.path.startswith("/hotseat/"):
        raise BadInput("a hotseat game exists only in its owner's browser; download it there, under Tools")
    game = re.fullmatch(r"(?:/api)?/game/([0-9]{1,12})/?", url.path)
    if not game or not url.host:
        raise BadInput(f"this is not a game's link, which reads like https://{SITE}/game/12345")
    action = url.params.get("action")
    if action is not None and not re.fullmatch(r"[0-9]{1,9}", action):
        raise BadInput(f"the link's action must be a number, not {quote(action)}")
    is_site = url.host.removeprefix("www.") == SITE and url.port is None
    origin = f"https://{SITE}" if is_site else f"{url.scheme}://{url.netloc.decode()}"
    return Link(origin, game[1], None if action is None else int(action))


def fetch(link: Link) -> dict[str, Any]:
    """Return the game's export as the link shows it. It takes one request, and follows no redirection."""
    data = _game_in(_download(link))
    if data.get("status") == "archived":
        raise BadInput("the site has archived this game, and no longer has its actions")
    if link.action is None:
        return data
    records = [record for record in data["actions"] if isinstance(record, dict)]
    earlier = [each for each in records if isinstance(each.get("id"), int) and each["id"] <= link.action]
    if len(earlier) == len(records):
        return data
    at_the_end = ("result", "round", "acting", "turn")
    kept = {key: value for key, value in data.items() if key not in at_the_end}
    return kept | {"status": "active", "actions": earlier}


def _download(link: Link) -> bytes:
    from importlib import metadata

    import httpx

    deadline = time.monotonic() + TIME_LIMIT
    headers = {"User-Agent": f"bestrun/{metadata.version('bestrun')}", "Accept": "application/json"}
    body = bytearray()
    try:
        url = f"{link.origin}/api/game/{link.game}"
        with httpx.stream("GET", url, headers=headers, timeout=TIME_LIMIT) as reply:
            _check_status(reply.status_code, link)
            for chunk in reply.iter_bytes():
                body += chunk
                FILE_SIZE.check(len(body))
                if time.monotonic() > deadline:
                    raise httpx.ReadTimeout("")
    except httpx.TimeoutException:
        raise BadInput(f"the site did not answer within {TIME_LIMIT:g} s; try again later") from None
    except httpx.HTTPError as error:
        raise BadInput(f"the site cannot be reached ({error}); check the network and the link") from None
    return bytes(body)


def _check_status(status: int, link: Link) -> None:
    if status == 404:
        raise BadInput(f"the site has no game {link.game}")
    if status in (429, 503):
        raise BadInput(f"the site refused the request with status {status}, as it does when it is busy")
    if status != 200:
        raise BadInput(f"the site refused the request with status {status}; download the game under Tools")


def _game_in(body: bytes) -> dict[str, Any]:
    try:
        data = parse_json(decode(body))
    except BadInput:
        data = None
    is_game = isinstance(data, dict) and "title" in data
    if not is_game or not (isinstance(data.get("actions"), list) or data.get("status") == "archived"):
        raise BadInput("the site answered with something that is not a game")
    return dict(data)
