"""The page at the table, in a real browser and with a real server."""

import shutil
from urllib.parse import urlsplit

import bestrun
from tests.support.browser import Table, table_process
from tests.support.corpus import ROOT
from tests.support.examples import EXAMPLES
from titles.rules.fitting import rotations

START = ROOT / "examples" / "at_the_table.toml"


def test_a_late_network_goes_in_by_taps(page, tmp_path):
    wanted = bestrun.Position.load(EXAMPLES["18ESP"])
    board = wanted.board
    network = bestrun.reach(board, "GSSR").hexes
    lays = {lay.hex: lay for lay in board.lays if lay.hex in network}
    tokens = [token for token in board.tokens if token.hex in network]
    passes = [hex for hex in network if board.tiles[hex].tile.count("pass") and hex not in board.closed]
    with table_process(tmp_path, "18ESP") as (address, _):
        table = Table(page, address)
        table.shows(0)
        for key in ("company GSSR", "phase 8", "buy 5", "buy 8", "flags tender", "flags last_round"):
            table.change(key)
        for hex, tile, _ in lays.values():
            looks = set(board.tiles[hex].paths)
            turn = next(
                new.rotation
                for new in rotations(board, hex, tile)
                if alike(board.map.placed_tile(*new).paths, looks)
            )
            table.open(hex)
            table.change(f"lay {tile.name} {turn}")
        for hex in dict.fromkeys([*passes, *(token.hex for token in tokens)]):
            table.open(hex)
            for key in ["closed"] * (hex in passes) + [
                f"token {t.city} {t.company}" for t in tokens if t.hex == hex
            ]:
                table.change(key)
        assert "Proven" in table.shows(840)
        assert table.taps <= 3 * (len(lays) + len(tokens))


def alike(paths, others):
    return {frozenset(path[:2]) for path in paths} == {frozenset(path[:2]) for path in others}


def test_undo_two_tabs_a_restart_and_saving(page, tmp_path):
    file = shutil.copy(START, tmp_path / "game.toml")
    position = bestrun.Position.load(file).with_trains(["3"])
    position.save(file)
    text, before = file.read_text("utf-8"), bestrun.best_total(position)
    after = bestrun.best_total(position.lay("F3", "5", 2))
    assert after > before
    with table_process(tmp_path, file) as (address, process):
        table, other = Table(page, address), Table(page.context.new_page(), address)
        page.bring_to_front()
        table.shows(before)
        table.open("F3")
        table.change("lay 5 2")
        table.shows(after)
        other.shows(after)
        table.change("#undo")
        table.shows(before)
        table.change("#redo")
        process.kill()
        process.wait()
        table.tap("phase 2")
        assert "not answering" in page.inner_text("#message:visible")
    assert file.read_text("utf-8") == text
    with table_process(tmp_path, file, port=urlsplit(address).port) as (again, _):
        assert again == address
        page.reload()
        table.shows(after)
        table.tap("save")
        page.get_by_text("Saved").wait_for()
        table.change("#undo")
        table.shows(before)
    assert bestrun.best_total(bestrun.Position.load(file)) == after


def test_the_keyboard_the_best_turn_and_names_that_stay_text(page, tmp_path):
    name = "<img src=x onerror=oops()>"
    title = (ROOT / "examples" / "own_title.toml").read_text("utf-8")
    (file := tmp_path / "own.toml").write_text(
        f'full_name = "{name}"\n' + title.replace("full_name", "#"), "utf-8"
    )
    with table_process(tmp_path, file) as (address, _):
        table = Table(page, address)
        table.shows(0)
        assert name in page.inner_text("#settings")
        page.select_option('[data-key="Start an empty map"]', "1830")
        table.change("company B&O")
        table.change("buy 2")
        page.fill('[data-key="Go to hex or place"]', "Baltimore")
        page.keyboard.press("Enter")
        page.locator('#hex[data-hex="I15"]').wait_for()
        table.change("token 0 B&O")
        page.keyboard.press("Escape")
        page.focus("#map")
        page.keyboard.press("ArrowLeft")
        page.keyboard.press("Enter")
        page.locator('#hex[data-hex="I13"]').wait_for()
        page.keyboard.press("Escape")
        table.tap("turn")
        table.change("plan 0")
        table.shows(50)


def test_an_answer_that_comes_late_is_not_shown(page, tmp_path):
    with table_process(tmp_path, EXAMPLES["1830"]) as (address, _):
        table, held = Table(page, address), []
        table.shows(440)
        page.route("**/run?*", lambda route: held.append((route, route.fetch())), times=1)
        table.tap("sell 0")
        while not held:
            page.wait_for_timeout(20)
        table.change("#undo")
        with page.expect_response("**/run?*"):
            held[0][0].fulfill(response=held[0][1])
        page.wait_for_timeout(100)
        assert page.get_attribute("#summary", "data-total") == "440" != str(held[0][1].json()["total"])


def test_a_browser_is_refused_without_the_secret_or_from_another_page(page, tmp_path):
    with table_process(tmp_path, "1830") as (address, _):
        assert page.goto(address.rsplit("/", 2)[0]).status == 403
        (foreign := tmp_path / "other.html").write_text("<p>Another site", "utf-8")
        page.goto(foreign.as_uri())
        undo = """address => fetch(address + "change", {method: "POST", mode: "no-cors", body: "{}"})"""
        with page.expect_response("**/change") as refused:
            page.evaluate(f"address => ({undo})(address).catch(() => null)", address)
        assert refused.value.status == 403
        Table(page, address).shows(0)
        post = """body => fetch("change", {method: "POST", body,
            headers: {"Content-Type": "application/json"}}).then(response => response.status)"""
        assert [page.evaluate(post, body) for body in ("{", " " * 70_000)] == [400, 413]
        assert page.request.get(address, headers={"Host": "other.example"}).status == 403
