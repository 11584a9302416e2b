"""At the end of each turn of a real game, the table gives each company what `solve --company` does."""

import pytest

from tests.support.cli import run_json
from tests.support.corpus import CORPUS, needs_corpus
from tests.support.followed import FOLDERS, games
from tests.support.table import Client, table_app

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


def test_each_companys_total(game, client, request):
    """One turn's end is the next one's beginning. The totals must also outlast an edit that changes no run."""
    turns = [point.action for point in client.session.game.points if point.kind == "turn"]
    assert len(turns) >= len({action for action, _ in client.get("state")["moment"]["runs"]}) / 2 > 0
    if not request.config.getoption("--whole-corpus"):
        turns = turns[len(turns) // 4 :][:1]
    for action in turns:
        client.change("go", action=action)
        companies = list(client.session.now.step.state.companies)
        solved = {id: run_json("solve", game, "--action", action, "--company", id)["total"] for id in companies}
        assert {id: client.get("run", company=id, effort=3)["total"] for id in companies} == solved, action
        assert client.change("cash", cash="1234")["moment"]["isEdited"]
        assert {id: client.get("run", company=id, effort=3)["total"] for id in companies} == solved, action
