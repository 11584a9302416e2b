import re

import bestrun
from tests.support.corpus import ROOT

EXAMPLES = {title: ROOT / "examples" / f"{title}.toml" for title in bestrun.title_names()}


def stated_total(path):
    """The total in a board's opening comment, which other solvers worked out."""
    return int(re.search(r"The best run totals (\d+)", path.read_text(encoding="utf-8"))[1])
