"""Writes small exports from a few words, and says what is known at points along them.

A script's steps are separated by semicolons or lines. A step is an actor, a verb and its words, with any
other field as `key=value`. The actor is a company, `*X` for the private X, or `player`.

    PRR lay H14 9 1      PRR token H16.0      PRR buy 2-0      PRR private CS      PRR run 2-0      PRR pay
    player par PRR       player shares PRR 3  player bid MS    *SC assign D14      CV merge CPR     PRR choose
    Map

Any other verb is an action's type. A step such as `? PRR phase 3, no token H12 NYC` states facts about PRR's
position, for the log as far as there. With `??`, the follower may look ahead to the rest.
"""

import re
from itertools import count

import bestrun
from titles.rules.trains import on_sale

FIELDS = {
    "buy": ("buy_train", "train"),
    "private": ("buy_company", "company"),
    "acquire": ("acquire_company", "company"),
    "discard": ("discard_train", "train"),
    "merge": ("merge", "corporation"),
    "choose": ("choose", "choice"),
    "ability": ("choose_ability", "choice"),
    "pay": ("dividend", "kind"),
}


class Log:
    def __init__(self, title, players=4, seed=1, options=""):
        self.title = bestrun.title(title)
        self.data = {
            "title": title,
            "players": [{"id": number, "name": f"Player {number}"} for number in range(players)],
            "settings": {"seed": seed, "optional_rules": options.split()},
            "actions": [],
        }
        self.tiles, self.copies = {}, count()

    def play(self, script):
        """Returns each statement, with the number of actions before it."""
        statements = []
        for step in filter(None, map(str.strip, re.split("[;\n]", script))):
            if step.startswith("?"):
                statements.append((len(self.data["actions"]), step))
            else:
                self.data["actions"].append({"id": len(self.data["actions"]) + 1, **self.action(step)})
        return statements

    def action(self, step):
        actor, verb, *rest = step.split()
        words = [word for word in rest if "=" not in word]
        fields = dict(word.replace("~", " ").split("=") for word in rest if "=" in word)
        kind = "player" if actor == "player" else "company" if actor[0] == "*" else "corporation"
        entity = {"entity": 0 if actor == "player" else actor.lstrip("*"), "entity_type": kind}
        numbers = {key: int(fields[key]) for key in ("slot", "percent") if key in fields}
        return entity | self.fields(verb, *words) | fields | numbers

    def fields(self, verb, *words):
        match verb, words:
            case "lay", (hex, tile, rotation):
                self.tiles[hex] = f"{tile}-{next(self.copies)}"
                return {"type": "lay_tile", "hex": hex, "tile": self.tiles[hex], "rotation": int(rotation)}
            case "token" | "remove_token" | "buy_token", (city,):
                hex, _, part = city.partition(".")
                id = f"{self.tiles.get(hex, f'{hex}-0')}-{part or 0}"
                return {"type": "place_token" if verb == "token" else verb, "city": id, "slot": 0}
            case "run", trains:
                return {"type": "run_routes", "routes": [{"train": train} for train in trains]}
            case "par", (company, *space):
                return {"type": "par", "corporation": company, "share_price": "".join(space) or "100,0,6"}
            case "shares" | "sell", (company, number):
                shares = [f"{company}_{next(self.copies)}" for _ in range(int(number))]
                return {"type": "buy_shares" if verb == "shares" else "sell_shares", "shares": shares}
            case "bid", (lot,):
                is_company = lot in self.title.companies and lot not in self.title.privates
                return {"type": "bid", "corporation" if is_company else "company": lot}
            case "assign", (target,):
                kind = "hex" if target in self.title.map.hexes else "corporation"
                return {"type": "assign", "target": target, "target_type": kind}
            case _ if verb in FIELDS:
                return {"type": FIELDS[verb][0], FIELDS[verb][1]: " ".join(words) or "withhold"}
        return {"type": verb}


def export_of(title, script, **set_up):
    log = Log(title, **set_up)
    log.play(script)
    return log.data


def facts(position):
    board = position.board
    yield f"phase {position.phase}"
    yield " ".join(["trains", *position.train_names])
    yield from (f"flag {flag}" for flag in position.flags)
    yield from (f"private {private}" for private in position.privates)
    yield from (
        f"on sale {train}"
        for card in on_sale(position.source)
        for train in position.title.train_versions[card.type]
    )
    yield from (f"doubt {doubt.key}" for doubt in position.doubts)
    yield from (f"slots {each.hex}.{each.city} {each.slots}" for each in board.slots)
    yield from (f"tile {lay.hex}{name}" for lay in board.lays for name in ("", f" {lay.tile.name}"))
    for hex, marker, company in position.markers:
        yield from (f"marker {hex} {marker}", f"marker {hex} {marker} {company}")
    for hex, city, company in board.tokens:
        yield from (f"token {where} {company or 'neutral'}" for where in (hex, f"{hex}.{city}"))


def untrue(title, script, **set_up):
    """The facts that the script states and the follower does not bear out."""
    log = Log(title, **set_up)
    statements, wrong = log.play(script), []
    assert statements
    for done, statement in statements:
        marks, company, stated = statement.split(maxsplit=2)
        if marks == "??":
            position = bestrun.position_at(log.data, done + 1, company)
        else:
            position = bestrun.position_at(log.data | {"actions": log.data["actions"][:done]}, None, company)
        found = set(facts(position))
        wrong += [
            f"after action {done}: {fact}; "
            f"{sorted(each for each in found if each[:4] == fact.removeprefix('no ')[:4])}"
            for fact in stated.split(", ")
            if (fact.removeprefix("no ") in found) == fact.startswith("no ")
        ]
    return wrong
