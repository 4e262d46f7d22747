import argparse
import io
import json

import pytest

from referee.commands import judge
from rules.errors import InputError

THEFT = ["thief:red:1", "fingerprint:red:2", "diamond:blue:3"]


def run(*arguments):
    parser = argparse.ArgumentParser()
    judge.add_arguments(parser)
    return judge.run(parser.parse_args(arguments))


def test_one_claim_as_json(capsys):
    assert run("--claim", *THEFT, "--table", *THEFT, "lights-out", "--power", "ON", "--json") == 0
    assert json.loads(capsys.readouterr().out) == {
        "result": "valid",
        "type": "theft",
        "reason": "ok",
        "bonus": ["lights-out"],
        "message": "the counts fit",
    }


def test_a_false_alarm_is_a_job_done(capsys):
    assert run("--claim", *THEFT, "--power", "on") == 0
    assert capsys.readouterr().out == "False alarm: two red, one blue\n"


def test_a_batch_from_standard_input(capsys, monkeypatch):
    lines = [{"claim": THEFT}, {"Claim": THEFT, "power": "On"}, {"claim": THEFT, "table": []}, {"claim": []}]
    data = "\r\n\r\n".join(map(json.dumps, lines)).encode("utf-16")
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))
    assert run("--batch", "-", "--json") == 0
    reasons = [json.loads(line)["reason"] for line in capsys.readouterr().out.splitlines()]
    assert reasons == ["ok", "colours", "not-on-table", "kinds"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"claim": ["joker"]}', "joker"),
        ('{"claim": "thief:red:1"}', "must be a list"),
        ('{"claim": [], "power": "half"}', "half"),
        ('{"claim": [', "JSON"),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, cause):
    (tmp_path / "batch.jsonl").write_text(f'{{"claim": []}}\n{line}\n')
    with pytest.raises(InputError, match=f"batch.jsonl, line 2: .*{cause}"):
        run("--batch", str(tmp_path / "batch.jsonl"))
