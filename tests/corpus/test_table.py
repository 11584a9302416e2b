"""At the end of each turn of a real game, the table gives each company what `solve --company` does."""

import json

import pytest

import bestrun
from bestrun.table.changes import SetCash
from bestrun.table.step import Step, read_step
from bestrun.table.stepping import next_step
from tests.support.cli import run_json
from tests.support.corpus import CORPUS, needs_corpus
from tests.support.followed import FOLDERS, games
from tests.support.table import Client, table_app
from titles.timeline import open_stream, position_in

pytestmark = needs_corpus


def pytest_generate_tests(metafunc):
    followed = [games(folder)[0] for folder in FOLDERS]
    played = [min(folder.glob("*.json")) for folder in sorted((CORPUS / "games").glob("*"))]
    paths = [*followed, *played]
    if not metafunc.config.getoption("--whole-corpus"):
        paths = paths[::6]
    metafunc.parametrize("game", paths or [None], ids=lambda path: path and path.parent.name)


@pytest.fixture
def client(game, tmp_path):
    with table_app(tmp_path / "journal.sqlite", game) as app:
        yield Client(app)


def turns_of(client):
    """One turn's end is the next one's beginning."""
    points = client.session.game.points
    turns = [point for point in points if point.kind == "turn"]
    runs = {(point.round, point.company) for point in points if point.kind == "run"}
    assert len(turns) >= 0.9 * len(runs) > 0
    return turns


def test_the_page_and_the_command_agree(game, client):
    """Each reads the export anew for every company, so this takes one turn."""
    turns = turns_of(client)
    action = turns[len(turns) // 3].action
    client.change("go", action=action)
    companies = list(client.session.now.step.state.companies)
    solved = {id: run_json("solve", game, "--action", action, "--company", id)["total"] for id in companies}
    assert {id: client.get("run", company=id, effort=3)["total"] for id in companies} == solved
    assert client.change("cash", cash="1234")["moment"]["isEdited"]
    assert {id: client.get("run", company=id, effort=3)["total"] for id in companies} == solved


def test_the_tables_model_holds_every_company_at_every_turns_end(client, request):
    """The one state, edited and read back, must give each company what the command finds for it."""
    every = 1 if request.config.getoption("--whole-corpus") else 10
    ends = {point.action for point in turns_of(client)[1::every]}
    export = client.session.game.loaded.export
    stream = open_stream(export)
    for record in export.actions:
        if record["id"] in ends:
            state = stream.state()
            step = Step(
                state, state.to_move or next(iter(state.companies)), export=client.session.game.digest
            )
            step, _ = next_step(step, step.position(step.company), SetCash("1234"))
            step = read_step(json.loads(json.dumps(step.to_data())), None)
            for id in state.companies:
                shown = step.position(id)
                asked = position_in(stream.state(id), id)
                if shown != asked:
                    assert bestrun.solve(shown).total == bestrun.solve(asked).total, (record["id"], id)
        list(stream.play(record))
