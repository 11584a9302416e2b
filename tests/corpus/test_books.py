"""The books of real followed games, against the site's, with the log cut as each operating turn starts."""

import pytest

from tests.support.books import figures
from tests.support.corpus import needs_corpus
from tests.support.followed import FOLDERS, games

pytestmark = [needs_corpus, pytest.mark.parametrize("folder", FOLDERS or [None])]

LEAST_KNOWN = {"to_move": 0.99, "price": 0.98, "president": 0.98, "cash": 0.97}


def test_each_figure_is_the_sites_or_unknown(folder):
    found = [figure for game in games(folder) for figure in figures(game)]
    for what, least in LEAST_KNOWN.items():
        own = [figure for figure in found if figure.what == what]
        assert [figure for figure in own if figure.ours not in (None, figure.site)][:1] == []
        assert sum(figure.ours == figure.site for figure in own) >= least * len(own) > 0, what
