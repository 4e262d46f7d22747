"""What `uv run` locks can be installed without a compiler, on every system that docs/install.md names."""

import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.specifiers import SpecifierSet

ROOT = Path(__file__).resolve().parents[1]
UV = os.environ.get("UV") or shutil.which("uv")
MACS = ["aarch64-apple-darwin", "x86_64-apple-darwin"]
OTHERS = [
    "x86_64-pc-windows-msvc",
    "aarch64-pc-windows-msvc",
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_28",
]
PYTHONS = [f"3.{minor}" for minor in range(11, 20)]
ALLOWED = SpecifierSet(
    tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["requires-python"]
)


def uv(*arguments, macos="13.0"):
    settings = os.environ | {"MACOSX_DEPLOYMENT_TARGET": macos}
    command = [UV, *map(str, arguments), "--offline", "--python", sys.executable]
    return subprocess.run(command, cwd=ROOT, env=settings, capture_output=True, text=True)


@pytest.fixture(scope="module")
def complaint(tmp_path_factory):
    """It reads the lock itself: a fresh resolution would hide a missing wheel by taking an older version."""
    if not UV or not (ROOT / "uv.lock").exists():
        pytest.skip("needs the lock that `uv run` makes")
    folder = tmp_path_factory.mktemp("wheels")
    lock = folder / "pylock.toml"
    uv("export", "--frozen", "--no-emit-project", "--output-file", lock).check_returncode()

    def install(python, platform, **system):
        where = ("--python-version", python, "--python-platform", platform, "--target", folder / "empty")
        done = uv("pip", "install", "--dry-run", "--no-build", "--requirements", lock, *where, **system)
        return done.stderr if done.returncode else None

    return install


@pytest.mark.parametrize("platform", OTHERS)
def test_windows_and_linux_have_wheels_for_every_python_that_is_allowed(complaint, platform):
    assert "3.14" in ALLOWED
    assert [found for python in ALLOWED.filter(PYTHONS) if (found := complaint(python, platform))] == []


@pytest.mark.parametrize("platform", MACS)
def test_macos_13_has_wheels_for_every_python_that_uv_may_choose(complaint, platform):
    chosen = list(SpecifierSet((ROOT / ".python-versions").read_text()).filter(PYTHONS))
    assert chosen and [found for python in chosen if (found := complaint(python, platform))] == []


def test_python_3_14_on_a_mac_needs_apple_silicon_and_macos_15(complaint):
    assert complaint("3.14", "aarch64-apple-darwin", macos="15.0") is None
    assert "no binary distribution" in complaint("3.14", "x86_64-apple-darwin", macos="15.0")
