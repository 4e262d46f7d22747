"""Imports point one way, and the heavy libraries stay where they belong."""

import ast
import sys
from graphlib import TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
LAYERS = ["rules", "models", "vision", "calibration", "referee"]
REFEREE_PARTS = [
    "words",
    "voice",
    "sources",
    "storage",
    "play",
    "phone",
    "window",
    "games",
    "lobby",
    "commands",
    "cli",
]


def imports():
    """Every (importing module, imported name) in the five packages."""
    for path in (path for layer in LAYERS for path in (ROOT / layer).rglob("*.py")):
        parts = path.relative_to(ROOT).with_suffix("").parts
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from ((".".join(parts), alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                base = [*parts[: -node.level], *filter(None, [node.module])]
                yield from ((".".join(parts), ".".join([*base, alias.name])) for alias in node.names)


IMPORTS = list(imports())


def inside(name, *packages):
    return any(f"{name}.".startswith(f"{package}.") for package in packages)


def importers(*packages):
    return {module for module, name in IMPORTS if inside(name, *packages)}


def test_no_package_imports_one_above_it():
    for level, layer in enumerate(LAYERS):
        upward = {module for module in importers(*LAYERS[level + 1 :]) if inside(module, layer)}
        assert {module for module in upward if not inside(module, "models.training")} == set()


def test_the_rules_need_only_the_standard_library():
    used = {name.partition(".")[0] for module, name in IMPORTS if inside(module, "rules")}
    assert used - sys.stdlib_module_names == {"rules"}


def test_only_the_models_import_onnxruntime():
    assert {module for module in importers("onnxruntime") if not inside(module, "models")} == set()


def test_nothing_that_is_installed_needs_the_training_code():
    users = importers("torch", "torchvision", "models.training")
    assert {module for module in users if not inside(module, "models.training")} == set()


def test_nothing_is_pickled():
    assert importers("pickle", "shelve", "marshal") == set()


def test_no_modules_import_each_other_not_even_for_types():
    modules = {module for module, _ in IMPORTS}
    needs = {module: set() for module in modules}
    for module, name in IMPORTS:
        needs[module] |= {name, name.rpartition(".")[0]} & modules
    assert len(list(TopologicalSorter(needs).static_order())) == len(modules)


def test_the_parts_of_the_referee_import_one_way():
    parts = [f"referee.{part}" for part in REFEREE_PARTS]
    for level, part in enumerate(parts):
        assert {module for module in importers(*parts[level + 1 :]) if inside(module, part)} == set()


def test_only_commands_know_a_game_by_name_and_no_game_knows_another():
    for game in (f"referee.games.{path.parent.name}" for path in ROOT.glob("referee/games/*/game.py")):
        assert {module for module in importers(game) if not inside(module, game, "referee.commands")} == set()


def test_only_the_window_needs_pygame():
    windows = {module for module, _ in IMPORTS if ".window." in module or inside(module, "referee.lobby")}
    assert {
        module for module in importers("pygame") - windows if not inside(module, "referee.commands")
    } == set()


def test_reading_and_teaching_know_no_game():
    games = [f"rules.{path.parent.name}" for path in ROOT.glob("rules/*/__init__.py")]
    generic = ("vision.cards", "vision.tracking", "calibration.decks", "calibration.teaching")
    assert {module for module in importers(*games) if inside(module, *generic)} == set()
