"""`scan`, `judge` and `teach` with `--game set`."""

import json
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import pytest

from calibration.decks.library import list_decks, load_deck
from models.synthetic import paint
from models.synthetic.set_cards import STRIPED
from referee.cli import main
from referee.games.set.window.solution import solution
from rules.set.cards import FACES
from tests.vision.cards.set_tables import VIEW, at, dealt, set_deck, set_table
from vision.cards.reading import Doubt, read_table
from vision.pictures import read_picture, write_picture

ATTRIBUTES = ("kind", "colour", "count", "shading")


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch, no_devices):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("calibration.decks.deck._VIEW_BUDGET", 200)


def run(command):
    return main(command.split())


def photograph(tmp_path, cards, labelled=0, art=STRIPED):
    image, spots = set_table(cards, art)
    write_picture("a.png", image)
    rows = [
        f"a.png,{x / VIEW.width},{y / VIEW.height},{str(card).replace(':', ',')}"
        for card, (x, y) in zip(cards[:labelled], spots, strict=False)
    ]
    (tmp_path / "a.csv").write_text("\n".join(["path,x,y,kind,colour,count,shading", *rows]))


def scanned(capsys, flags=""):
    capsys.readouterr()
    assert run(f"scan a.png --game set --json {flags}") == 0
    found = json.loads(capsys.readouterr().out)
    return found, {
        ":".join(str(card[name]) for name in ATTRIBUTES) for card in found["cards"] if card["sure"]
    }


def test_scan_lists_every_set_among_18_cards(tmp_path, capsys):
    photograph(tmp_path, cards := dealt(18))
    found, names = scanned(capsys, "--out out")
    sets = [
        {"type": "set", "cards": list(three)}
        for three in combinations(range(18), 3)
        if all(len({found["cards"][i][name] for i in three}) != 2 for name in ATTRIBUTES)
    ]
    assert names == set(map(str, cards)) and found["claims"] == sets and len(sets) > 3
    assert read_picture("out/a.png").shape[0] > 1500


def test_scan_says_where_the_marked_picture_is(tmp_path, capsys):
    photograph(tmp_path, dealt(3))
    assert run("scan a.png --game set --out out") == 0
    assert Path(capsys.readouterr().out.split()[-1]).samefile("out/a.png")


def test_the_picture_names_each_set_and_guesses_no_doubtful_card():
    cards = [
        FACES.parse(f"oval:red:{count}:{shading}") for shading in ("open", "solid") for count in (1, 2, 3)
    ]
    image, spots = set_table(cards)
    seen = at(read_table(image, set_deck().recogniser), spots)
    texts = solution(image, [*seen[:5], replace(seen[5], doubt=Doubt.FILL)]).texts
    assert "Sets: 1. There may be more, as these are unsure: F" in texts
    assert [text for text in texts if text.endswith("  red")] == ["A  red", "B  red", "C  red"]
    assert "2 ovals, red, solid" in texts and "3 ovals, red, solid" not in texts


def test_scan_says_when_the_cards_are_for_set(tmp_path, capsys):
    photograph(tmp_path, dealt(4))
    assert run("scan a.png") == 0
    assert "add --game set" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("third", "reason", "message"),
    [
        ("oval:red:3:striped", "ok", "everything is all the same or all different"),
        ("OVAL:Red:3:open", "shadings", "two are striped, one is open"),
        ("oval:green:3:open", "colours", "two are red, one is green"),
        ("oval:green:2:open", "counts", "two show 2, one shows 1"),
        ("diamond:red:3:striped", "kinds", "two have ovals, one has diamonds"),
        ("", "kinds", "a set has three cards"),
    ],
)
def test_judge_gives_the_reason(third, reason, message, capsys):
    assert run(f"judge --game set --json --claim oval:red:1:striped oval:red:2:striped {third}") == 0
    result = "valid" if reason == "ok" else "false-alarm"
    wanted = {"result": result, "type": "set", "reason": reason, "bonus": [], "message": message}
    assert json.loads(capsys.readouterr().out) == wanted


def test_three_cards_teach_a_whole_deck_which_only_set_may_use(tmp_path, capsys):
    photograph(tmp_path, cards := dealt(12), labelled=3)
    assert run("teach ours --game set --labels a.csv") == 0
    assert scanned(capsys, "--deck ours")[1] == set(map(str, cards))
    assert (list_decks(), list_decks("set")) == (["builtin"], ["builtin-set", "ours"])
    assert run("scan a.png --deck ours") == 2
    assert "is for SET, not for Hands Up!" in capsys.readouterr().err
    assert run("decks export ours ours.deck") == run("decks import ours.deck theirs") == 0
    assert [example.card for example in load_deck("theirs", game="set").examples[:3]] == cards[:3]


def test_a_spread_is_read_with_the_help_of_its_labels(tmp_path):
    photograph(tmp_path, cards := dealt(9, seed=1), labelled=5)
    assert run("teach ours --game set --spread a.png --labels a.csv") == 0
    assert {example.card for example in load_deck("ours", game="set").examples[:9]} == set(cards)


def test_a_home_made_deck_is_taught_from_nine_cards_without_the_built_in_one(tmp_path, capsys):
    star = paint.ring(10) * ([[0.4], [0.24]] * 5)
    art = replace(
        STRIPED, outlines={"squiggle": star, "oval": paint.ring(3) * 0.42, "diamond": paint.ring(40) * 0.33}
    )
    colours, shadings = FACES.values_of("colour"), FACES.values_of("shading")
    nine = [
        FACES.card(
            kind.name, {"count": n + 1, "colour": colours[(k + n) % 3], "shading": shadings[(k - n) % 3]}
        )
        for k, kind in enumerate(FACES.kinds)
        for n in range(3)
    ]
    photograph(tmp_path, nine, labelled=9, art=art)
    assert run("teach ours --game set --labels a.csv") == 0
    assert len(load_deck("ours", game="set").examples) == 9
    photograph(tmp_path, cards := dealt(18), art=art)
    names = scanned(capsys, "--deck ours")[1]
    assert names <= set(map(str, cards)) and len(names - set(map(str, nine))) >= 9


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("scan a.png --game set --power on", "no power card"),
        ("judge --game set --power on --claim", "no power card"),
        ("judge --game set --claim thief:red:2", "the kinds are squiggle, oval, diamond"),
        ("teach ours --game set --photos a b c", "a: cannot be read"),
        ("teach builtin-set --game set --labels a.csv", "comes with the program"),
        ("teach ours --game set --labels a.csv", "found no shading"),
    ],
)
def test_bad_input_is_named(command, cause, tmp_path, capsys):
    (tmp_path / "a.csv").write_text("path,x,y,kind,colour,count\na.png,0.5,0.5,oval,red,1")
    assert run(command) == 2
    assert cause in capsys.readouterr().err
