"""Stockholm's shared track, mergers and last rounds, on inputs of our own."""

import pytest

import bestrun
from bestrun import Snapshot
from tests.support.logs import export_of

NAME = "1877: Stockholm Tramways"


def test_1877_is_still_venezuela():
    assert bestrun.title("1877").name == "1877"
    assert bestrun.title(NAME).name == "1877Stockholm"


@pytest.mark.parametrize(("trains", "total"), [(["3H"], 20 + 30), (["3H", "3H"], 20 + 30 + 20)])
def test_trains_share_track_and_a_stop_pays_once(trains, total):
    """From Råsunda, one line forks to Norrmalm and to Kungsholmen."""
    data = {"title": NAME, "phase": "3", "company": "RF", "trains": trains}
    data |= {"tiles": ["E5 23 2", "F4 X1 0"], "tokens": ["D4 RF"]}
    assert bestrun.solve(bestrun.Position.from_dict(data)).total == total


def state_after(script, *starts):
    """Each start is a player, the company that they float at 100, and what they bid for it."""
    export = export_of(NAME, script, players=3)
    actions = []
    for player, id, bid in starts:
        actions += [
            {"entity": player, "entity_type": "player"} | fields
            for fields in (
                {"type": "bid", "corporation": id, "price": bid},
                {"type": "par", "corporation": id, "share_price": "100,0,8"},
                *({"type": "buy_shares", "shares": [f"{id}_{number}"]} for number in (1, 2, 3)),
            )
        ]
    for action in export["actions"]:
        if "price" in action:
            action["price"] = int(action["price"])
        if "shares" in action:
            action["shares"] = action["shares"].split(",")
    export["actions"] = [each | {"id": number} for number, each in enumerate(actions + export["actions"], 1)]
    return Snapshot.load(export).state


def test_a_merger_joins_tokens_cash_and_prices():
    state = state_after("RF merge SF", (0, "RF", 0), (1, "SF", 0))
    assert [token.hex for token in state.tokens_of("RF")] == ["D4", "H4"]
    assert (list(state.companies), state.companies["RF"].books[:3]) == (["RF"], (2000, 140, "0"))


@pytest.mark.parametrize(("cash", "is_open"), [(60, True), (59, False)])
def test_a_president_left_with_an_odd_share_must_buy_it_or_lose_the_company(cash, is_open):
    """Three shares become one and a half, and half of the new price is 60."""
    script = "player sell_shares shares=RF_2,RF_3; SF pass; SF pass; SF pass; SF pass; RF merge SF"
    state = state_after(script, (0, "RF", 300 - cash), (1, "SF", 0))
    assert ("RF" in state.companies) == is_open


def test_a_company_with_no_train_gets_its_presidents_cash():
    state = state_after("RF pass; RF pass; RF pass; RF pass; SF pass", (0, "RF", 30), (1, "SF", 0))
    assert (state.to_move, state.companies["RF"].books.cash) == ("SF", 1000 + 600 - 30 - 500)


def test_sl_closes_a_company_with_no_train():
    script = "RF pass; RF pass; RF buy 10H-0 price=700; RF pass; RF pass; SF pass; SF pass; SF pass; SF pass"
    starts = ((0, "RF", 0), (1, "SF", 0))
    state = state_after(script, *starts)
    assert (state.to_move, state.flags) == ("SF", {"SL"})
    state = state_after(f"{script}; SF pass; player pass", *starts)
    assert (list(state.companies), state.tokens_of("SF"), state.flags) == (["RF"], [], {"SL", "last_set"})
