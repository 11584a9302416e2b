import pytest

from bestrun.render.text import columns


@pytest.mark.parametrize("name", ["Leon", "Le\u00f3n", "Leo\u0301n", "\u9ad8\u677e"])
def test_columns_line_up_by_the_room_that_a_name_takes_on_screen(name):
    assert columns([(name, 30), ("Madrid", 100)], "<>") == [f"{name}     30", "Madrid  100"]
    assert columns([(name,), ("Madrid",)], ">") == [f"  {name}", "Madrid"]
