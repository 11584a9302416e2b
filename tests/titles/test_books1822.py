"""The books of made-up games of the 1822 family, against figures worked out by hand."""

import bestrun


def by(entity, type, **keys):
    kind = "player" if entity in ("a", "b") else "company" if entity[0] == "P" else "corporation"
    return {"type": type, "entity": entity, "entity_type": kind, **keys}


def bid(player, lot, price):
    return by(player, "bid", company=lot, price=price)


def passes(*entities):
    return [by(entity, "pass") for entity in entities]


def run(company, train, revenue):
    return by(company, "run_routes", routes=[{"train": train, "revenue": revenue}])


def after(*actions, title="1822"):
    players = [{"id": id, "name": id} for id in "ab"]
    records = [{"id": number, **action} for number, action in enumerate(actions, 1)]
    export = {"title": title, "players": players, "settings": {"seed": 1}, "actions": records}
    return bestrun.Snapshot.load(export)


def books(snapshot, id):
    company = snapshot.companies[id]
    return company.cash, company.price, company.president


def holders(snapshot, hex):
    return [token.company for token in snapshot.board.tokens if token.hex == hex]


AUCTION = [bid("a", "M24", 130), bid("a", "P15", 0), bid("a", "P2", 0), *passes("b", "a")]
OPENING = by("24", "buy_train", train="L-0", price=60)
FIRST_TURN = [OPENING, *passes("24"), run("24", "L-3", 30)]
# The minor's second turn starts phase 2, so that a major can start in the stock round after it.
SECOND_ROUND = [*passes("a", "b"), by("24", "pass"), run("24", "L-3", 90)]
UPGRADE = by("24", "buy_train", train="L-3", price=80, variant="2", exchange="L-3")
TO_PHASE_2 = [*AUCTION, *FIRST_TURN, *SECOND_ROUND, UPGRADE]


def with_major(id, minor_passes=2):
    par = by("b", "par", corporation=id, share_price="100,4,4")
    return [*TO_PHASE_2, *passes("a"), par, *passes("a", "b", *["24"] * minor_passes)]


def test_a_minor_floats_as_the_bids_stand_but_trains_leave_only_once_all_have_passed():
    bidding = after(*AUCTION[:-1])
    assert (bidding.to_move, books(bidding, "24"), holders(bidding, "D35")) == ("24", (100, 50, "a"), ["24"])
    assert bidding.state.depot[0].id == "L-0"
    assert after(*AUCTION).state.depot[0].id == "L-3"


def test_a_minor_keeps_half_and_its_opening_train_does_not_end_its_turn():
    assert books(after(*AUCTION, OPENING), "24") == (40, 50, "a")
    assert books(after(*AUCTION, *FIRST_TURN), "24") == (55, 60, "a")


def test_a_private_hands_over_what_it_has_saved():
    snapshot = after(*with_major("GWR", 0), by("24", "acquire_company", company="P15"))
    assert snapshot.companies["24"].cash == 20 + 10 + 10 + 20


def test_a_concession_floats_a_major_whose_turn_begins_with_its_tokens():
    snapshot = after(*with_major("LNWR"), run("24", "L-3", 30))
    assert (snapshot.to_move, books(snapshot, "LNWR")) == ("LNWR", (100, 100, "b"))
    assert (holders(snapshot, "I22"), snapshot.companies["LNWR"].spare_tokens) == (["LNWR"], 1)


def test_a_destination_token_is_down_once_track_leads_there():
    start = [*with_major("LBSCR"), by("LBSCR", "pass")]
    lay = by("LBSCR", "lay_tile", hex="M40", tile="9-0", rotation=0)
    assert holders(after(*start, lay), "M42") == []
    turn = [lay, *passes("LBSCR"), by("LBSCR", "buy_train", train="L-9", price=60), *passes("LBSCR")]
    again = [*passes("24", "24", "LBSCR"), by("LBSCR", "lay_tile", hex="M42", tile="5-0", rotation=2)]
    assert holders(after(*start, *turn, *again), "M42") == ["LBSCR"]


def test_a_privates_lay_opens_its_owners_turn():
    first = [by("24", "acquire_company", company="P2"), *passes("24", "24")]
    major = [*passes("GWR", "GWR", "GWR"), by("GWR", "buy_train", train="L-9", price=60), *passes("GWR")]
    lay = by("P2", "lay_tile", hex="D35", tile="57-0", rotation=2)
    snapshot = after(*with_major("GWR", 0), *first, *major, lay)
    assert (snapshot.to_move, snapshot.state.round, snapshot.state.lapses) == ("24", "OR 3.2", ())
    assert snapshot.state.to_run == "24"


def test_a_major_pays_for_a_minor_in_shares_and_cash():
    first = [*passes("GWR", "GWR", "GWR"), by("GWR", "buy_train", train="L-9", price=60), *passes("GWR")]
    second = [*passes("24", "24", "GWR", "GWR", "GWR"), run("GWR", "L-9", 20)]
    second += [
        by("GWR", "dividend", kind="withhold"),
        by("GWR", "pass"),
        by("GWR", "merge", corporation="24"),
    ]
    choices = [by("GWR", "choose", choice=choice) for choice in ("one_share", "exchange")]
    snapshot = after(*with_major("GWR"), *first, *second, *choices)
    # The minor is worth twice 50 and has 20. GWR has 160, and a share of it is worth 80.
    assert books(snapshot, "GWR") == (160 - 20 + 20, 80, "b")
    assert (snapshot.to_move, snapshot.companies["GWR"].spare_tokens) == ("GWR", 2)


def test_minors_that_the_seed_does_not_offer_are_sold_and_their_runs_name_their_trains():
    minors = ("5", "6", "7")
    auction = [*(bid("a", f"M{id}", 200 - 10 * int(id)) for id in minors), *passes("b", "a")]
    opening = by("5", "buy_train", train="L-0", price=60)
    snapshot = after(*auction, opening, *passes("5"), run("5", "L-2", 20))
    assert [card.id for card in snapshot.state.companies["5"].trains] == ["L-2"]
    assert (snapshot.state.order, snapshot.state.depot[0].id) == (minors, "L-3")


def test_the_national_railway_goes_last_and_rises_once_for_each_whole_price():
    auction = [bid("a", "C1", 100), *passes("a", "b", "a")]
    snapshot = after(*auction, title="1822MX")
    assert snapshot.state.order == ("18", "NDEM")
    assert (books(snapshot, "18"), books(snapshot, "NDEM")) == ((100, 50, "a"), (0, 100, None))
    first = [*passes("18"), by("18", "lay_tile", hex="O24", tile="BC-0", rotation=0)]
    first += [by("18", "buy_train", train="L-5", price=60), run("NDEM", "L-1", 210), *passes("a", "b")]
    assert books(after(*auction, *first, title="1822MX"), "NDEM") == (0, 120, None)
