"""The page at the table, with the server and Chromium on the same machine."""

import http.client
import json
import statistics
from pathlib import Path
from urllib.parse import urlsplit

from benchmarks.measure import time_each
from tests.support.browser import SIZES, Table, launched
from tests.support.examples import EXAMPLES
from tests.support.table import table_process

TAP = """key => new Promise(resolve => {
    const summary = document.getElementById("summary"), start = performance.now();
    const drawn = () => requestAnimationFrame(() => resolve((performance.now() - start) / 1000));
    const observer = new MutationObserver(() => (observer.disconnect(), drawn()));
    observer.observe(summary, { attributeFilter: ["data-revision"] });
    document.querySelector(`[data-key="${key}"]`).click();
})"""


def test_a_tap_on_all_cores(benchmark, figures, tmp_path):
    with launched() as browser, table_process(tmp_path, EXAMPLES["18ESP"]) as (address, _):
        table = Table(browser.new_context(**SIZES["desktop"]).new_page(), address)
        table.shows(840)

        def tap(key):
            table.open("H24")
            while not table.page.is_visible(f'[data-key="{key}"]'):
                table.tap("more")
            return table.page.evaluate(TAP, key)

        timing = time_each(benchmark, tap, ["lift", "lay 8 5"] * 15)
        table.shows(840)
    figures.at_most(
        "From a tap to the new run, on a late 18ESP board, median", 0.1, statistics.median(timing.results)
    )


def test_the_servers_memory(benchmark, figures, tmp_path):
    with table_process(tmp_path, EXAMPLES["1830"]) as (address, process):
        parts = urlsplit(address)
        connection = http.client.HTTPConnection(parts.netloc)

        def ask(path, body=None):
            sent = json.dumps(body) if body else None
            connection.request(
                "POST" if body else "GET", parts.path + path, sent, {"Content-Type": "application/json"}
            )
            return json.load(connection.getresponse())

        hexes = [hex["id"] for hex in ask("state")["hexes"]]
        lays = [(hex, tile) for hex in hexes for tile in ask(f"hex?hex={hex}")["tiles"][:8]]

        def megabytes_after(changes):
            for number in range(changes):
                hex, tile = lays[number * 7 % len(lays)]
                lay = {"do": "lay", "hex": hex, "tile": tile["tile"], "rotation": tile["rotation"]}
                ask("change", {"change": lay})
                ask("faces", [hex])
                assert "total" in ask("run")
            return int(Path(f"/proc/{process.pid}/statm").read_text().split()[1]) * 4096 / 2**20

        before, after = time_each(benchmark, megabytes_after, [1000, 5000]).results
    measured = f"{before:.0f} MB to {after:.0f} MB"
    figures.target("The table's memory over 5,000 changes", "Within 5%", measured, after <= 1.05 * before)
