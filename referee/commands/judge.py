"""Judge claims given as text."""

import argparse
import json
import sys
from pathlib import Path
from typing import Any, NamedTuple

from calibration.files import read_limited
from referee.commands.card_game import add_card_game
from referee.games.hands_up import wording as hands_up_wording
from referee.games.set import wording as set_wording
from referee.storage.json_lines import json_objects
from rules.errors import InputError
from rules.faces import Card, faces_of
from rules.hands_up import claims as hands_up
from rules.set import claims as set_rules

MAX_BATCH_BYTES = 200_000_000


class _Answer(NamedTuple):
    """Its fields are those of the JSON."""

    result: str
    type: str | None
    reason: str
    bonus: list[str]
    message: str


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_card_game(parser, *_JUDGES)
    given = parser.add_mutually_exclusive_group(required=True)
    given.add_argument(
        "--claim", nargs="*", metavar="CARD", help="the named cards: thief:red:2, camera:red; oval:red:2:open"
    )
    given.add_argument("--batch", metavar="FILE", help="JSON Lines, one claim each; - for standard input")
    parser.add_argument(
        "--table", nargs="*", metavar="CARD", help="all open cards, the named ones too (default: the claim)"
    )
    parser.add_argument(
        "--power", type=str.lower, choices=("on", "off"), help="the power card (default: off)"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON line per claim")


def run(args: argparse.Namespace) -> int:
    if args.power and args.game == "set":
        raise InputError("SET has no power card; leave out --power")
    judge, power = _JUDGES[args.game], args.power or "off"
    if args.batch is None:
        _show(judge({"claim": args.claim, "table": args.table}, power), args.json)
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
            verdict = judge(line, power)
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
        _show(verdict, args.json)
    return 0


def _judge_hands_up(line: dict[str, Any], default_power: str) -> _Answer:
    given = line.get("power", default_power)
    power = {"on": True, "true": True, "off": False, "false": False}.get(str(given).strip().lower())
    if power is None:
        raise InputError(f'the power must be "on" or "off", not {given!r:.60}')
    verdict = hands_up.judge(*_claim_and_table(line, "hands-up"), power)
    bonus = [str(card) for card in verdict.bonus]
    return _Answer(verdict.result, verdict.type, verdict.reason, bonus, hands_up_wording.grounds(verdict))


def _judge_set(line: dict[str, Any], _: str) -> _Answer:
    verdict = set_rules.judge(*_claim_and_table(line, "set"))
    return _Answer(verdict.result, verdict.type, verdict.reason, [], set_wording.grounds(verdict))


_JUDGES = {"hands-up": _judge_hands_up, "set": _judge_set}


def _claim_and_table(line: dict[str, Any], game: str) -> tuple[list[Card], list[Card]]:
    claim = _cards(line, "claim", game)
    return claim, claim if line.get("table") is None else _cards(line, "table", game)


def _cards(line: dict[str, Any], field: str, game: str) -> list[Card]:
    if not isinstance(line.get(field), list):
        raise InputError(f'"{field}" must be a list of cards, each written like {faces_of(game).examples}')
    return [Card.parse(text, game) for text in line[field]]


def _show(answer: _Answer, as_json: bool) -> None:
    if as_json:
        print(json.dumps(answer._asdict()))
    elif answer.result == "valid":
        extra = f"; bonus card: {' or '.join(dict.fromkeys(answer.bonus))}" if answer.bonus else ""
        print(f"Valid {answer.type}: {answer.message}{extra}")
    else:
        print(f"False alarm: {answer.message}")
