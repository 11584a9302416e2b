"""The page at the table, in a real browser and with a real server."""

import shutil
import subprocess
import tomllib
from urllib.parse import urlsplit

import pytest

import bestrun
from tests.support.browser import SIZES, Table, button, hex_at
from tests.support.corpus import ROOT
from tests.support.examples import EXAMPLES
from tests.support.table import EXPORT, live_site, table_command, table_process
from tests.support.tracer import Tracer
from titles.rules.drawing import ways_of

START = ROOT / "examples" / "at_the_table.toml"
OWN_TITLE = (ROOT / "examples" / "own_title.toml").read_text("utf-8")
both_sizes = pytest.mark.parametrize("size", SIZES)


def written(path, **keys):
    bestrun.Position.from_dict({"trains": [], **keys}).save(path)
    return path


def position_on(table):
    return bestrun.Position.from_dict(tomllib.loads(table.position()))


def total_of(path, **changes):
    return bestrun.best_total(bestrun.Position.from_dict(tomllib.loads(path.read_text("utf-8")) | changes))


# Entering a board


def test_a_late_network_goes_in_with_forty_touches(start, page):
    wanted = bestrun.Position.load(EXAMPLES["18ESP"])
    board = wanted.board
    network = bestrun.reach(board, "GSSR").hexes
    lays = {lay.hex: lay for lay in board.lays if lay.hex in network}
    tokens = [token for token in board.tokens if token.hex in network]
    table = start("18ESP")
    table.choose("GSSR")
    table.tap("draw")
    page.mouse.move(*table.centres(hex_at("F32"))[0])
    page.mouse.wheel(0, -150)
    table.touches += 1  # it stands for a pinch
    for line in Tracer(board, lays).lines():
        with table.changing():
            table.drag(*map(hex_at, line))
    for token in tokens:
        with table.changing():
            table.drag(button(f"company {token.company}"), hex_at(token.hex))
    drawn = position_on(table).board
    for hex, tile, rotation in lays.values():
        if (drawn.tiles[hex].tile, set(ways_of(drawn.tiles[hex]))) != (tile, set(ways_of(board.tiles[hex]))):
            table.lay(hex, tile, rotation)
    table.tab("trains")
    table.change("buy 8", "buy 5", "flags tender", "flags last_round")
    assert "Proven" in table.shows(840)
    entered = position_on(table).board
    assert {lay.hex: lay.tile for lay in entered.lays} == {hex: lay.tile for hex, lay in lays.items()}
    assert list(entered.tokens) == tokens
    assert table.touches <= 40


@both_sizes
def test_the_legal_tiles_come_first_and_all_that_matters_is_in_view(start, page):
    table = start(START)
    table.tab("trains")
    table.change("phase 3")
    position = position_on(table)
    table.open("F3")
    offered = page.eval_on_selector_all(".tiles button", "all => all.map(each => each.dataset.key)")
    legal = {
        f"lay {move.tile} {move.rotation}"
        for move in bestrun.Snapshot(position.state).moves()
        if move.hex == "F3"
    }
    assert offered[0] in legal
    assert all(table.is_in_view(button(key)) for key in offered)
    assert all(map(table.is_in_view, ("#earnings", "#standing", "#map")))
    assert "Phase 3 · Trains 2" in page.inner_text("#standing")
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    page.evaluate("history.back()")
    table.wait_for("#hex[hidden]")


@pytest.mark.parametrize("size", ["desktop"])
def test_a_double_click_lays_one_tile_and_does_nothing_else(start, page):
    table = start("1830")
    table.open("H14")
    with table.changing():
        page.locator(".tiles button").first.dblclick()
    table.change("undo")
    assert (page.is_disabled("#undo"), page.inner_text("#company").strip()) == (True, "PRR")


def test_lifting_a_tile_leaves_each_token_in_its_old_city(start, tmp_path):
    file = written(
        tmp_path / "game.toml", title="1830", phase="3", company="PRR", tokens=["G19.0 NYNH", "G19.1 PRR"]
    )
    table = start(file)
    table.lay("G19", bestrun.title("1830").tile("54"), 0)
    table.open("G19")
    table.change("lift")
    assert position_on(table).board == bestrun.Position.load(file).board


# The rules


def test_a_new_phase_rusts_trains_and_the_limit_holds(start, page):
    table = start(START)
    table.tab("trains")
    table.change("buy 2", "buy 2")
    table.tap("buy 2")
    table.says("#message", "train limit of CLG is 4")
    table.change("phase 4")
    assert "No train" in table.shows(0)
    assert ("lost a 2-train" in page.inner_text("#message"), page.is_visible(button("buy 2"))) == (
        True,
        False,
    )
    table.change("take back")
    assert "Phase 2 · Trains 2, 2, 2, 2" in page.inner_text("#standing")


@pytest.mark.parametrize("title", ["1822", "1870"])
def test_the_destination_token_brings_its_bonus(start, tmp_path, title):
    example = EXAMPLES[title]
    given = bestrun.Position.load(example)
    hex = given.company_facts.destination
    (token,) = [each for each in given.board.tokens if (each.hex, each.company) == (hex, given.company)]
    data = given.with_board(given.board.without_tokens([token])).to_dict() | {"flags": []}
    table = start(written(tmp_path / "game.toml", **data))
    table.open(hex)
    table.change(f"token {token.city} {given.company}")
    table.shows(bestrun.best_total(given))
    assert bestrun.best_total(given) > total_of(example, flags=[])


def test_a_piece_too_many_is_ringed_until_it_is_dismissed(start, page, tmp_path):
    tokens = ["I15 B&O", "H12 B&O", "A19 B&O"]
    table = start(written(tmp_path / "game.toml", title="1830", phase="2", company="B&O", tokens=tokens))
    table.open("H12")
    table.change("token 0 PRR")
    table.wait_for('#slips [data-ring="H12"]')
    assert table.is_in_view("#alarm")
    table.tap("alarm")
    table.says("#notes", "more tokens than slots")
    table.change("dismiss 0")
    table.wait_for("#alarm[hidden]")
    table.open("D14")
    table.change("token 0 B&O")
    table.says("#notes", "1 more than it owns")


def test_a_marker_is_offered_only_where_it_can_go_and_shows_its_owner(start, page):
    table = start("1846")
    table.open("E11")
    assert not page.is_visible(button("marker MPC"))
    table.open("D6")
    table.change("marker MPC")
    table.says(button("marker MPC"), "MPC marker of PRR")


def test_a_first_run_is_shown(start):
    table = start("18ESP")
    table.tab("trains")
    table.change("buy 2P:first")
    table.says("#standing", "2P (first run)")


def test_every_company_can_be_chosen_after_a_change_of_options(start, page):
    table = start("1870")
    table.choose("MP")
    table.tab("trains")
    table.change("buy 12")
    table.choose("TP")
    table.tab("game")
    page.click("#game summary")
    assert page.inner_text(button("options diesels")) == "Diesels"
    table.change("options diesels")
    table.choose("MP")
    assert position_on(table).options == {"diesels"}


def test_a_plan_is_drawn_and_then_uses_up_the_turn(start, page, tmp_path):
    file = written(
        tmp_path / "game.toml",
        **tomllib.loads(START.read_text("utf-8")) | {"trains": ["3", "3"], "phase": "3"},
        cash=100,
    )
    position = bestrun.Position.load(file)
    plan = bestrun.best_turns(position).plans[0]
    table = start(file)
    table.tab("plans")
    table.wait_for(f'#preview [data-ring="{plan.moves[0].hex}"]')
    assert position_on(table).board == position.board
    table.change("carry out")
    table.shows(bestrun.best_total(position) + plan.gain)
    table.says("#plans", "No turn was found")
    assert position_on(table).owner.books.cash == 100 - plan.cost
    table.change("new turn")
    table.wait_for(button("carry out"))


def test_a_doubt_is_answered_by_a_button(start, tmp_path):
    data = tomllib.loads(ROOT.joinpath("examples", "1822.toml").read_text("utf-8"))
    del data["flags"]
    table = start(written(tmp_path / "game.toml", **data))
    assert table.is_in_view("#alarm")
    table.change("assume destination")
    assert "Proven" in table.shows(total_of(ROOT.joinpath("examples", "1822.toml")))


# Exports and live games


def test_an_export_shows_every_company_as_it_was_at_that_moment(start, page):
    runs = bestrun.review(EXPORT).runs
    now, later = runs[4:6]
    other = next(run.company for run in runs if run.company != now.company)
    table = start(EXPORT, action=now.action)
    assert f"As played. {now.round}, action {now.action}: {now.company} is about to run" in page.inner_text(
        "#moment"
    )
    table.choose(other)
    then = bestrun.position_at(EXPORT, now.action, other)
    assert ", ".join(then.train_names) in table.shows(bestrun.best_total(then))
    table.tab("forecast")
    table.says(f"tr:has({button(f'forecast {now.company}')})", str(now.best.total))
    table.change("later turn")
    table.says("#moment", "begins its turn")
    table.change("later run")
    assert later.company in table.shows(later.best.total)
    table.tab("trains")
    table.change("sell 0")
    table.says("#moment", "What-if")
    table.change("as played")
    table.shows(later.best.total)


def test_a_live_game_is_followed_and_a_what_if_is_kept_apart(start, page, monkeypatch):
    now, later = bestrun.review(EXPORT).runs[4:6]
    with live_site(monkeypatch, now.action) as site:
        table = start(None, hosts=(site.host,))
        page.click(f"#question {button('Link to a live game')}")
        page.keyboard.type(site.link)
        page.keyboard.press("Enter")
        assert now.company in table.shows(now.best.total)
        table.says("#moment", f"Live. {now.company} is in its turn")
        table.wait_for("#plans.chosen .quiet")
        table.tab("trains")
        table.change("sell 0")
        site.before = later.action
        table.tap("refresh")
        table.says("#moment", "The game has moved on")
        table.change("as played")
        assert later.company in table.shows(later.best.total)
        assert site.requests == 2


# What is kept


def test_saving_keeps_every_company_and_the_comments(start, page, tmp_path):
    file = tmp_path / "game.toml"
    file.write_text(
        '# Friday\ntitle = "1846"\nphase = "I"  # for now\ncompany = "PRR"\ntrains = []\n', "utf-8"
    )
    table = start(file)
    for company, train, private in (("PRR", "2", "MAIL"), ("GT", "4", "BT")):
        table.choose(company)
        table.tab("trains")
        if not page.is_visible(button(f"privates {private}")):
            page.click("#trains summary")
        table.change(f"buy {train}", f"privates {private}")
    table.tab("game")
    table.tap("save")
    table.says(button("save"), "Saved")
    companies = bestrun.Snapshot.load(file).companies
    assert {id: each[:2] for id, each in companies.items()} == {
        "PRR": (("2",), ("MAIL",)),
        "GT": (("4",), ("BT",)),
    }
    assert all(comment in file.read_text("utf-8") for comment in ("# Friday", "# for now"))


def test_a_table_with_no_file_saves_a_new_one_and_asks_before_it_is_emptied(start, page, tmp_path):
    (tmp_path / "1830-1.toml").write_text("# mine", "utf-8")
    table = start("1830")
    table.tab("trains")
    table.change("buy 2")
    table.tab("game")
    asked = []
    page.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
    page.select_option(f"#game {button('Start an empty map')}", "1846")
    table.tap("save")
    table.says("#game", "1830-2.toml")
    assert (len(asked), bestrun.Position.load(tmp_path / "1830-2.toml").train_names) == (1, ("2",))


@pytest.mark.parametrize(("board", "standing"), [("file", "Phase 3"), ("table", "Trains 2, 2, 2")])
def test_it_asks_which_board_if_both_have_changed(start, tmp_path, board, standing):
    file = shutil.copy(START, tmp_path / "game.toml")
    table = start(file)
    table.tab("trains")
    table.change("buy 2")
    bestrun.Position.load(file).with_phase("3").save(file)
    table = start(file)
    table.tap(f"board {board}")
    table.wait_for("#question[hidden]")
    table.says("#standing", standing)


def test_a_company_renamed_in_an_own_title_gives_the_files_board(start, tmp_path):
    def write(company):
        (tmp_path / "own.toml").write_text(
            f'extends = "1830"\nname = "Own"\n[companies]\n{company} = {{}}\n', "utf-8"
        )
        file.write_text(f'title = "own.toml"\nphase = "2"\ncompany = "{company}"\ntrains = []\n', "utf-8")

    file = tmp_path / "game.toml"
    write("OLD")
    start(file).says("#company", "OLD")
    write("NEW")
    start(file).says("#company", "NEW")


def test_a_killed_table_goes_on_however_its_title_is_spelt(page, tmp_path):
    with table_process(tmp_path, "18chesapeake") as (address, process):
        table = Table(page, address)
        table.tab("trains")
        table.change("buy 2")
        process.kill()
        process.wait()
        table.says("#message", "not answering")
    with table_process(tmp_path, "18Chesapeake", port=urlsplit(address).port) as (again, _):
        table.wait_for("#message[hidden]")
        assert (again, "Trains 2" in table.shows(0)) == (address, True)
        table.change("undo")
        table.says("#standing", "No train")


def test_a_full_disk_loses_nothing(page, tmp_path):
    resource = pytest.importorskip("resource")
    with table_process(tmp_path, "1830") as (address, _):
        table = Table(page, address)
        table.tab("trains")
        table.change("buy 2")
    full = subprocess.run(
        **table_command(tmp_path, "1830"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)),
        timeout=60,
    )
    assert (full.returncode, "Free some space" in full.stderr, "move it" in full.stderr.lower()) == (
        2,
        True,
        False,
    )
    with table_process(tmp_path, "1830") as (address, _):
        Table(page, address).says("#standing", "Trains 2")


# Several pages, and a bad connection


def test_two_pages_share_the_board_and_each_keeps_its_company(start, page):
    one = start("1830")
    other = Table(page.context.new_page(), page.url)
    other.choose("NYC")
    other.tab("trains")
    with one.changing():
        other.change("buy 3")
    assert "PRR" in one.shows(0)
    one.says("#standing", "Phase 3 · No train")
    other.page.reload()
    other.says("#summary", "NYC")


def test_a_poll_does_not_take_back_a_choice_of_company(start, page):
    table = start("1830")
    page.evaluate(
        """() => {
            const realFetch = fetch;
            let release;
            window.fetch = async (url, ...rest) => {
                const reply = await realFetch(url, ...rest);
                if (url === "state?company=NYC") await new Promise((resolve) => (release = resolve));
                else if (url.startsWith("state?company=NYC")) setTimeout(release, 50);
                return reply;
            };
        }"""
    )
    table.choose("NYC")
    assert "NYC" in table.shows(0)


def test_a_lost_reply_is_made_up_for_and_a_repeated_tap_counts_once(start, page):
    table = start("1830")
    table.tab("trains")
    page.evaluate(
        """() => {
            window.realFetch = fetch;
            window.lost = 0;
            window.fetch = (url, ...rest) => realFetch(url, ...rest).then(() => {
                window.lost += url.startsWith("change");
                throw new TypeError();
            });
        }"""
    )
    for count in (1, 2, 3):
        table.tap("buy 2")
        page.wait_for_function(f"() => window.lost === {count}")
    assert "nothing was changed" not in page.inner_text("#message")
    with table.changing():
        page.evaluate("() => { window.fetch = realFetch; }")
    assert page.inner_text("#standing").endswith("Trains 2")


def test_a_solve_that_is_cut_off_is_asked_for_again(start, page):
    table = start(EXAMPLES["1830"])
    table.tab("trains")
    page.route("**/run?*", lambda route: route.abort(), times=1)
    table.change("sell 0")
    table.shows(bestrun.best_total(position_on(table)))


def test_an_answer_that_comes_late_is_not_shown(start, page):
    table = start(EXAMPLES["1830"])
    table.tab("trains")
    page.evaluate(
        """() => {
            const realFetch = fetch;
            window.fetch = async (url, ...rest) => {
                if (!url.startsWith("run")) return realFetch(url, ...rest);
                window.fetch = realFetch;
                const body = await (await realFetch(url, ...rest)).text();
                await new Promise((resolve) => (window.release = resolve));
                return { ok: true, text: async () => body };
            };
        }"""
    )
    table.tap("sell 0")
    page.wait_for_function("() => window.release")
    table.change("undo")
    page.evaluate("() => window.release()")
    assert page.get_attribute("#summary", "data-total") == "440"


# Safety


@pytest.mark.parametrize("size", ["desktop"])
def test_the_keyboard_and_names_that_stay_text(start, page, tmp_path):
    name = "<img src=x onerror=oops()>"
    file = tmp_path / "own.toml"
    file.write_text(f'full_name = "{name}"\n' + OWN_TITLE.replace("full_name", "#"), "utf-8")
    table = start(file)
    table.tab("game")
    assert name in page.inner_text("#game")
    page.on("dialog", lambda dialog: dialog.accept())
    with table.changing():
        page.select_option(button("Start an empty map"), "1830")
    page.fill(button("Go to hex or place"), "Baltimore")
    page.keyboard.press("Enter")
    table.wait_for('#hex[data-hex="I15"]')
    page.keyboard.press("Escape")
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("Enter")
    table.wait_for('#hex[data-hex="I13"]')


def test_a_browser_is_refused_without_the_secret_or_from_another_page(start, page, tmp_path):
    start("1830")
    address = page.url
    post = """body => fetch("change", {method: "POST", body,
        headers: {"Content-Type": "application/json"}}).then(response => response.status)"""
    assert page.evaluate(post, "{") == 400
    assert page.goto(address.rsplit("/", 2)[0]).status == 403
    (foreign := tmp_path / "other.html").write_text("<p>Another site", "utf-8")
    page.goto(foreign.as_uri())
    with page.expect_response("**/change") as refused:
        page.evaluate(
            "to => fetch(to, {method: 'POST', mode: 'no-cors'}).catch(() => null)", f"{address}change"
        )
    assert refused.value.status == 403
