"""The commands that the README and the guide to installing tell people to type."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
COMMANDS = re.findall(r"^    (\S.*)", (ROOT / "README.md").read_text("utf-8"), re.M)


def test_the_commands_are_plain_words_which_mean_the_same_in_every_shell():
    """PowerShell 5.1 rejects `&&`, and an interactive zsh takes a `#` for an argument."""
    assert {"uv run referee", "uv run pytest"} <= set(COMMANDS)
    assert [command for command in COMMANDS if not re.fullmatch(r"[\w .-]+", command)] == []


@pytest.mark.parametrize("shell", [("bash", "--norc"), ("zsh", "-f")], ids=lambda shell: shell[0])
def test_typed_into_a_shell_they_reach_uv_as_written(shell):
    if not shutil.which(shell[0]):
        pytest.skip(f"needs {shell[0]}")
    own = [command for command in COMMANDS if command.startswith("uv ")]
    typed = "\n".join(['unset HISTFILE; uv() { echo "uv $*"; }', *own, "exit\n"])
    done = subprocess.run([*shell, "-i"], input=typed, capture_output=True, text=True, start_new_session=True)
    assert done.stdout.splitlines() == own


def test_the_guide_covers_each_system_with_no_placeholder():
    guide = (ROOT / "docs" / "install.md").read_text("utf-8")
    assert all(needed in guide for needed in ("winget install", "install.sh", "snap install", "python3-venv"))
    assert not re.search(r"&&|URL-OF|<[\w -]+>", guide)
