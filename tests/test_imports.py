"""Imports point one way, and the heavy libraries stay where they belong."""

import ast
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
LAYERS = ["rules", "models", "vision", "calibration", "referee"]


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
