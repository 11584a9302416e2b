"""Sets a followed game's books beside the site's, with the log cut at the start of each operating turn."""

import gzip
import json
from typing import NamedTuple

from tests.support.corpus import CORPUS
from titles.exports.loading import load_export
from titles.follow.foresight import Foresight
from titles.timeline import open_stream

BETWEEN_TURNS = (
    "auction",
    "par",
    "stock",
    "price protection",
    "merger",
    "discard",
    "nationalise",
    "connection run",
)


class Figure(NamedTuple):
    action: int
    """The log is cut just after this action."""
    what: str
    company: str
    ours: object
    site: object
    starts_turn: bool


def books_path(game):
    beside = game.with_suffix(".books.jsonl.gz")
    return beside if beside.exists() else CORPUS / "books" / game.parent.name / beside.name


def site_books(game):
    """By action, the keys that changed."""
    with gzip.open(books_path(game), "rt", encoding="utf-8") as lines:
        return {line["action"]: line["changed"] for line in map(json.loads, lines)}


def figures(game, every_action=False):
    """Yield each figure as each turn starts or, if asked, after every action within an operating round."""
    export = load_export(game).export
    changes, seats = site_books(game), list(export.players)
    stream = open_stream(export)
    site, mover, step = dict(changes[0]), None, None
    for count, record in enumerate(export.actions, 1):
        list(stream.play(record))
        site |= changes.get(record["id"], {})
        coming = site.get("next") or {}
        if not site.get("order"):
            mover = None
        if coming.get("company") not in (site.get("order") or ()) or coming["step"] in BETWEEN_TURNS:
            continue
        if coming["step"] == "choice" and not any(site.get(f"price {id}") for id in site["order"]):
            continue  # 1858's private railways close in a round of their own
        goes_again = step in ("trains", "privates") and coming["step"] in ("track", "track and token")
        starts_turn = coming["company"] != mover or goes_again
        mover, step = coming["company"], coming["step"]
        if starts_turn or every_action:
            state = _state_without_foresight(stream, export.actions[:count])
            with_neutral_token = getattr(stream._state.ledger, "neutral_tokens", ())
            for what, company, ours, theirs in _pairs(state, site, seats, with_neutral_token):
                yield Figure(record["id"], what, company, ours, theirs, starts_turn)


def _state_without_foresight(stream, records):
    whole = stream._state.foresight
    if stream._state.rules.family or stream._state.hypotheses:  # nothing else looks ahead
        stream._state.foresight = Foresight(records)
    state = stream.state()
    stream._state.foresight = whole
    return state


def _pairs(state, site, seats, with_neutral_token):
    mover = site["next"]["company"]
    yield "to_move", mover, state.to_move and state.to_move.upper(), mover.upper()
    ours = {id.upper(): company for id, company in state.companies.items()}
    order = [id for id in site["order"] if site.get(f"cash {id}") is not None]
    is_known = any(company.books.price for company in ours.values()) and state.to_move
    our_order = [id.upper() for id in state.order if id in state.companies] if is_known else None
    yield "order", mover, our_order, [id.upper() for id in order]
    for id in order:
        if company := ours.get(id.upper()):
            seat = site.get(f"president {id}")
            yield "cash", id, company.books.cash, site[f"cash {id}"]
            yield "price", id, company.books.price, site.get(f"price {id}")
            yield "president", id, company.books.president, seat and seats[seat - 1]
            yield "loans", id, company.books.loans, site.get(f"loans {id}") or 0
            # The site counts a destination token that has yet to be placed, and a neutral one.
            apart = state.title.name[:4] == "1822" and state.kind(company.id) == "major" and not company.flags
            apart |= company.id == state.to_move and "destination" in state.turn.over  # ours is placed ahead
            spare = company.spare_tokens + apart + (id in with_neutral_token)
            yield "tokens", id, spare, site.get(f"spare tokens {id}") or 0
