"""A short, seeded run of each fuzzer. `attempt` raises on anything but success or a clear refusal."""

import pytest

from tests.support.fuzz import attempt


@pytest.mark.parametrize(
    ("reader", "seeds"), [("position", 300), ("title", 150), ("tile", 400), ("export", 60)]
)
def test_damaged_input_is_used_or_refused(reader, seeds):
    accepted = [attempt(reader, seed) for seed in range(seeds)]
    assert set(accepted) == {True, False}
