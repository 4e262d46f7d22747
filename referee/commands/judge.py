"""Judge Hands Up! claims given as text."""

import argparse
import json
import sys
from pathlib import Path
from typing import Any

from calibration.files import read_limited
from referee.games.hands_up.wording import grounds
from referee.storage.json_lines import json_objects
from rules.errors import InputError
from rules.hands_up.cards import Card
from rules.hands_up.claims import Verdict, judge

MAX_BATCH_BYTES = 200_000_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    given = parser.add_mutually_exclusive_group(required=True)
    given.add_argument(
        "--claim", nargs="*", metavar="CARD", help="the named cards: thief:red:2, camera:red, lights-out"
    )
    given.add_argument("--batch", metavar="FILE", help="JSON Lines, one claim each; - for standard input")
    parser.add_argument(
        "--table", nargs="*", metavar="CARD", help="all open cards, the named ones too (default: the claim)"
    )
    parser.add_argument(
        "--power", type=str.lower, choices=("on", "off"), default="off", help="the power card (default: off)"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON line per claim")


def run(args: argparse.Namespace) -> int:
    if args.batch is None:
        _show(_judge({"claim": args.claim, "table": args.table}, args.power), args.json)
        return 0
    if args.table is not None:
        raise InputError("--table goes with --claim; in a batch, each line has its own table")
    if args.batch == "-":
        name, data = "standard input", sys.stdin.buffer.read(MAX_BATCH_BYTES + 1)
        if len(data) > MAX_BATCH_BYTES:
            raise InputError(f"{name}: is larger than the limit of {MAX_BATCH_BYTES / 1e6:g} MB")
    else:
        name, data = args.batch, read_limited(Path(args.batch), MAX_BATCH_BYTES)
    # Stopping at a bad line keeps the nth line of output the answer to the nth claim.
    for place, line in json_objects(data, name):
        try:
            verdict = _judge(line, args.power)
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
        _show(verdict, args.json)
    return 0


def _judge(line: dict[str, Any], default_power: str) -> Verdict:
    given = line.get("power", default_power)
    power = {"on": True, "true": True, "off": False, "false": False}.get(str(given).strip().lower())
    if power is None:
        raise InputError(f'the power must be "on" or "off", not {given!r:.60}')
    claim = _cards(line, "claim")
    return judge(claim, claim if line.get("table") is None else _cards(line, "table"), power)


def _cards(line: dict[str, Any], field: str) -> list[Card]:
    if not isinstance(line.get(field), list):
        raise InputError(f'"{field}" must be a list of cards, such as ["thief:red:2", "camera:red"]')
    return [Card.parse(text) for text in line[field]]


def _show(verdict: Verdict, as_json: bool) -> None:
    bonus = [str(card) for card in verdict.bonus]
    if as_json:
        head = {"result": verdict.result, "type": verdict.type, "reason": verdict.reason}
        print(json.dumps(head | {"bonus": bonus, "message": grounds(verdict)}))
    elif verdict.result == "valid":
        extra = f"; bonus card: {' or '.join(dict.fromkeys(bonus))}" if bonus else ""
        print(f"Valid {verdict.type}: {grounds(verdict)}{extra}")
    else:
        print(f"False alarm: {grounds(verdict)}")
