"""A game's state in the terms of the corpus's traces."""

import gzip
import json

from tests.support.corpus import CORPUS
from titles.play import sheets

_MORE = sorted(
    path.with_name(f"{path.name.partition('.')[0]}.json") for path in CORPUS.glob("more/*/*.trace.*")
)
GAMES = sorted(CORPUS.glob("games/*/*.json")) + [path for path in _MORE if not path.name.startswith("seed-")]
GENERATED = sorted(CORPUS.glob("generated/*/*.json")) + [path for path in _MORE if path not in GAMES]
HINTS = ("round", "next", "next_actions")


def load(path):
    return json.loads(path.read_text(encoding="utf-8"))


def recorded_states(path):
    """The state after each action, by its id, with the site's hints about what comes next."""
    plain = path.with_suffix(".trace.jsonl")
    raw = (
        plain.read_bytes()
        if plain.exists()
        else gzip.decompress(path.with_suffix(".trace.jsonl.gz").read_bytes())
    )
    states, state = {}, {}
    for line in raw.splitlines():
        entry = json.loads(line)
        changed = {key: _sorted(sheet) for key, sheet in entry["changed"].items()}
        state = states[entry["action"]] = {
            key: sheet for key, sheet in (state | changed).items() if sheet is not None
        }
    return states


def without_hints(state):
    return {key: sheet for key, sheet in state.items() if key not in HINTS}


def state_of(game_state):
    sizes = {name: company.size for name, company in game_state.companies.items()}
    tender_on = getattr(game_state.steps[-1], "tender_on", None) if game_state.steps else None
    state = {"phase": game_state.phase}
    for key, player in sheets.players(game_state).items():
        percent = {name: count * 100 // sizes[name] for name, count in player.shares.items()}
        state[f"player {key}"] = {"cash": player.cash, "privates": list(player.privates), "percent": percent}
    for name, company in sheets.companies(game_state).items():
        state[f"company {name}"] = {
            "cash": company.cash,
            "price": company.price,
            "president": company.president and int(company.president),
            "loans": company.loans,
            "shares": company.size,
            "market_percent": company.market_shares * 100 // company.size,
            "trains": [
                f"{id} {train}{'+1' if id == tender_on else ''}" for id, train in company.trains.items()
            ],
            "tokens": list(company.tokens),
            "privates": list(company.privates),
        }
    return {key: _sorted(sheet) for key, sheet in state.items()}


def _sorted(sheet):
    if not isinstance(sheet, dict):
        return sheet
    return {key: sorted(value) if isinstance(value, list) else value for key, value in sheet.items()}
