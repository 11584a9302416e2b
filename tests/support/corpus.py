"""The reference corpus, which lies beside the checkout in CI and is no part of the project."""

import json
from functools import cache
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
CORPUS = ROOT.parent / "shared" / "corpus"
TITLES = ["1817", "1817NA", "1817WO", "1830", "1846", "1861", "1867", "1877", "1889", "18Chesapeake", "18ESP"]
REAL = [f"real/{title}" for title in TITLES]

needs_corpus = pytest.mark.skipif(
    not CORPUS.is_dir(), reason="the corpus check is skipped: there is no corpus here"
)


@cache
def cases(name):
    lines = (CORPUS / "positions" / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    assert lines
    return [json.loads(line) for line in lines]
