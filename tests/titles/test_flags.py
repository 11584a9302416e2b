"""What a title's flags do to a company's trains and building."""

import bestrun


def snapshot(flag, **keys):
    flags = {"poor": {"phrase": "no money", "of": "company", **flag}}
    title = bestrun.load_title({"name": "Poor 1830", "extends": "1830", "flags": flags})
    data = {"phase": "3", "company": "B&O", "trains": [], "tokens": ["I15 B&O"], "flags": ["poor"]}
    return bestrun.Snapshot.load(data | keys, title=title)


def test_a_company_with_no_train_leases_the_banks_cheapest():
    bank = {"depot": ["4-0", "4-1"], "discards": ["3-2"]}
    leasing = snapshot({"leases": True}, **bank)
    assert leasing.position().train_ids == ("3-2",)
    assert leasing.position().state.companies["B&O"].trains == ()
    assert snapshot({"leases": True}, depot=["4-0"]).position().train_names == ("4",)
    assert snapshot({"leases": True}, trains=["2"], **bank).position().train_names == ("2",)
    assert snapshot({}, **bank).position().train_names == ()


def test_a_flag_bars_building():
    def built(bars):
        moves = snapshot({"bars": bars}, tiles=["J14 57 0"]).moves()
        return {(move.kind, move.hex) for move in moves if move.kind in ("tile", "token")}

    every = built([])
    assert every - built(["token"]) == {("token", "J14")}
    assert every - built(["terrain"]) == {("tile", "I17")}
    assert built(["tile"]) == {("token", "J14")}
