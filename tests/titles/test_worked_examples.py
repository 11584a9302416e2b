"""The worked examples of the published summaries, figure by figure, corrected where the site differs."""

import runpy

import pytest

import bestrun
from bestrun.actions import LayTile
from tests.support.corpus import ROOT


def script(name, capsys):
    names = runpy.run_path(str(ROOT / "examples" / name), run_name="__main__")
    games = [game for _, game in names["play"]()]
    assert len(capsys.readouterr().out.splitlines()) == len(games)
    return games


def figures(game, player, name):
    company = game.companies.get(name)
    sheet = (company.cash, company.price, company.loans, list(company.trains.values())) if company else ()
    return game.players[player].cash, *sheet


def test_1877(capsys):
    games = script("first_rounds_1877.py", capsys)
    assert [figures(game, "P1", "CLG") for game in games] == [
        (132, 100, 60, 0, []),  # 150 of capital, less the second token, which is bought at once
        (132, 200, 55, 1, []),
        (132, 100, 55, 1, ["2"]),
        (77, 100, 55, 1, ["2"]),
        (77, 100, 50, 1, ["2"]),
        (77, 100, 50, 1, ["2"]),
        (113, 100, 55, 1, ["2"]),
        (113, 95, 55, 1, ["2"]),
        (113, 95, 55, 1, ["2"]),  # the turn's only lay is free
        (149, 90, 60, 1, ["2"]),
    ]
    assert (games[0].companies["CLG"].market_shares, games[3].players["P1"].shares) == (3, {"CLG": 3})
    with pytest.raises(bestrun.IllegalAction, match="no track to an exit"):
        games[7].apply(LayTile("G2", "9", 2))  # that exit of Caracas is the other city's
    assert [game.phase for game in games[-2:]] == ["2", "2+"]


def test_18esp(capsys):
    games = script("first_rounds_18esp.py", capsys)
    assert [figures(game, "PL1", "FdSB") for game in games] == [
        (550,),
        (370, 0, 90, 0, []),
        (280, 360, 90, 0, []),
        (300, 360, 90, 0, []),
        (300, 450, 90, 0, []),  # the Laredo tile itself reaches the destination
        (300, 450, 80, 0, []),  # left is two cells
        (300, 350, 80, 0, ["1+2"]),
        (210, 350, 80, 0, ["1+2"]),
        (242, 350, 90, 0, ["1+2"]),
        (242, 250, 90, 0, ["1+2", "1+2"]),
    ]
    assert [game.companies["FdSB"].spare_tokens for game in games[3:5]] == [1, 2]
