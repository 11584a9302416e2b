"""A game's state in the terms of the corpus's traces."""

import json

from tests.support.corpus import CORPUS

GAMES = sorted(path for path in (CORPUS / "games").glob("*/*.json"))


def load(path):
    return json.loads(path.read_text(encoding="utf-8"))


def recorded_states(path):
    """The state after each action, by its id. What only helps to find a fault is left out."""
    states, state = {}, {}
    for line in path.with_suffix(".trace.jsonl").read_text(encoding="utf-8").splitlines():
        entry = json.loads(line)
        state = {
            key: _sorted(sheet) for key, sheet in (state | entry["changed"]).items() if sheet is not None
        }
        states[entry["action"]] = {
            key: sheet for key, sheet in state.items() if key not in ("round", "next", "next_actions")
        }
    return states


def state_of(game):
    sizes = {name: company.size for name, company in game.state.companies.items()}
    tender_on = getattr(game.state.steps[-1], "tender_on", None) if game.state.steps else None
    state = {"phase": game.phase}
    for key, player in game.players.items():
        percent = {name: count * 100 // sizes[name] for name, count in player.shares.items()}
        state[f"player {key}"] = {"cash": player.cash, "privates": list(player.privates), "percent": percent}
    for name, company in game.companies.items():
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
