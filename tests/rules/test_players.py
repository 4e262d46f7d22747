import pytest

from rules.errors import InputError
from rules.players import check_players, default_players, parse_players


def test_names_are_tidied_text():
    assert parse_players(" Zoe\u0308, Łukasz ,../x,小明") == ("Zoë", "Łukasz", "../x", "小明")
    assert default_players(2, "Speler") == ("Speler 1", "Speler 2")


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        ([], "not 0"),
        (list("abcdefg"), "not 7"),
        (["Zoë", "ZOE\u0308"], "two players"),
        (["A", " "], "empty"),
        (["x" * 41], "longer"),
        (["a\0"], "cannot be shown"),
        (["\udc80"], "cannot be shown"),
        ([3], "text"),
    ],
)
def test_bad_names_are_refused(names, cause):
    with pytest.raises(InputError, match=cause):
        check_players(names)
