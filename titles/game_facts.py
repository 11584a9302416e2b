"""The `game` section of a title file: the figures that the rules layer plays by."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from titles.values import Reader, flag, list_of, money, number, one_of, read_fields, table_of, text

FAMILIES = ("1817", "18ESP")
_NONE: Mapping[str, Any] = {}


class Haven(NamedTuple):
    """A trackless city that opens as a home in some phase, and eases its holder's interest."""

    hex: str = ""
    phase: str = ""
    income: int = 0


class GameFacts(NamedTuple):
    """Tables are by number of players, size of company, hex or phase, as their names say."""

    family: str = "1817"
    starting_cash: Mapping[str, int] = _NONE
    certificate_limit: Mapping[str, int] = _NONE
    market: tuple[int, ...] = ()
    token_cost: int = 0
    second_lay_cost: int = 0
    last_train: str = ""
    keep_discards: bool = True

    # The 1817 family
    loan: int = 0
    loans: int = 0
    loans_per_step: int = 1
    interest_step: int = 0
    most_tokens: int = 0
    least_bid: int = 0
    most_bid: int = 0
    tokens_by_size: Mapping[str, int] = _NONE
    seed_money: int = 0
    mountain: str = ""
    mine_tiles: tuple[str, ...] = ()
    mine_hexes: tuple[str, ...] = ()
    mill_tile: str = ""
    haven: Haven | None = None
    mine_cities: tuple[str, ...] = ()
    mine_upgrade_bonus: int = 0
    bank_founds_companies: bool = False
    winner_plays_on: bool = False
    trade_at_any_time: bool = False
    early_trains: bool = False
    train_trading: bool = True
    long_last_set: bool = True

    # 18ESP
    pars: tuple[int, ...] = ()
    early_northern_par: int = 0
    left_out: Mapping[str, int] = _NONE
    not_in_core: tuple[str, ...] = ()
    private_price_percent: Mapping[str, int] = _NONE
    pass_costs: Mapping[str, int] = _NONE
    free_pass: str = ""
    pass_discount: int = 0
    mine_cost: int = 0
    tender_cost: int = 0
    tender_royalty: int = 0
    tenders: int = 0
    must_face: Mapping[str, str] = _NONE


def read_game_facts(value: object, hex: Reader[str]) -> GameFacts:
    readers: dict[str, Reader[Any]] = {}
    for key, default in GameFacts._field_defaults.items():
        readers[key] = {bool: flag, int: money, str: text, dict: table_of(lambda _, it: money(it))}.get(
            type(default), text
        )
    readers |= {
        **dict.fromkeys(("market", "pars"), list_of(money)),
        **dict.fromkeys(("mine_hexes", "mine_cities"), list_of(hex)),
        **dict.fromkeys(("mine_tiles", "not_in_core"), list_of(text)),
        "family": one_of("family", FAMILIES),
        "haven": lambda it: Haven(**read_fields(it, {"hex": hex, "phase": text, "income": number})),
        "must_face": table_of(lambda _, it: hex(it)),
    }
    return GameFacts(**read_fields(value, readers))
