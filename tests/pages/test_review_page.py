import json

import pytest

import bestrun
from tests.support.browser import SIZES
from tests.support.cli import run
from tests.support.corpus import ROOT

HOSTILE = "<script>document.title=1</script><b>\x1b[2J"


@pytest.mark.parametrize("size", SIZES)
def test_the_review_page(page, tmp_path):
    export = json.loads((ROOT / "examples" / "generated_1877.json").read_text(encoding="utf-8"))
    for number, player in enumerate(export["players"]):
        player["name"] = f"{HOSTILE}{number}"
    outcome = run("review", "-", "--html", tmp_path / "page.html", stdin=json.dumps(export))
    assert (outcome.exit_code, "<script>" in outcome.stdout, "\x1b" in outcome.stdout) == (0, True, False)
    short = sorted((each for each in bestrun.review(export).runs if each.short), key=lambda each: -each.short)

    page.goto((tmp_path / "page.html").as_uri())
    assert (page.title(), page.locator("script").count()) == ("Review of a game of 1877: Venezuela", 0)
    assert "<script>document.title=1</script><b>" in page.inner_text("table")
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    assert page.locator(".run").count() == len(short)
    assert f"{short[0].short} short" in page.inner_text(".run[open] summary")
    assert page.locator(".run[open] mark").count() > 0
    assert "It is blank where" in page.text_content("details:has(.row)")
    scales = page.eval_on_selector_all(
        ".run[open] svg, .chart svg",
        "all => all.map(svg => svg.getBoundingClientRect().width / svg.viewBox.baseVal.width)",
    )
    assert min(scales) > 0.9 or page.viewport_size["width"] > 600

    page.select_option("#company", label=short[0].company)
    assert page.locator(".run:visible").count() == sum(each.company == short[0].company for each in short)
    page.select_option("#company", label="All")
    shown = []
    for number in range(len(export["players"])):
        page.select_option("#player", f"p{number}")
        shown.append(page.locator(".run:visible").count())
        assert all(runs.locator(".run:visible").count() for runs in page.locator(".runs:visible").all())
    assert sum(shown) == len(short) > 0
