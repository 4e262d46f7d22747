"""Referee a video on its own clock, or a report of "That was wrong", with no window."""

import argparse
import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from referee.commands import options
from referee.games.registry import DEFAULT_GAME, game_named, games
from referee.play.events import Event
from referee.play.logbook import rulings
from referee.play.plan import Plan
from referee.play.playback import play_back, rule_again
from referee.play.session import GameView, Session
from referee.play.terminal import narrate, open_deck
from referee.sources.video import video_frames
from referee.storage.inputs import Input, read_inputs
from referee.storage.recording import recorded_deck
from referee.storage.reports import Report, is_report, opened_report
from referee.words.complaints import complain
from rules.errors import InputError
from rules.players import MAX_PLAYERS, default_players


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("video", metavar="VIDEO|REPORT")
    parser.add_argument(
        "--game", type=str.lower, choices=games(), help="(default: as recorded, or else hands-up)"
    )
    parser.add_argument(
        "--inputs", type=Path, metavar="FILE.jsonl", help="the keys and clicks (default: a recording's own)"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON line per event")
    parser.add_argument(
        "--look-again", action="store_true", help="read a report's pictures, and ignore what was seen then"
    )
    options.add_players(parser)
    options.add_easy(parser)
    options.add_deck(parser, "as recorded, or else builtin")
    options.add_table(parser)
    options.add_language(parser)  # so that any flags of `play` can be reused


def run(args: argparse.Namespace) -> int:
    video = Path(args.video)
    events = _of_report(args) if is_report(video) else _of_video(args, args.video, _own_inputs(video))
    for event in events:
        print(json.dumps(event.to_json()) if args.json else narrate(event), flush=True)
    return 0


def _of_video(args: argparse.Namespace, video: Path | str, own_inputs: Path | None) -> Iterator[Event]:
    path = args.inputs or own_inputs
    inputs = read_inputs(path) if path else []
    session = _session(args, inputs, path)
    return play_back(session, video_frames(video, session.wants_frame), inputs)


def _of_report(args: argparse.Namespace) -> Iterator[Event]:
    try:
        with opened_report(Path(args.video)) as report:
            anew = args.look_again or args.inputs or args.deck
            session = None if anew else _session(args, [report.start], report.inputs)
            if session is None or session.sighting is None:
                yield from _of_video(args, report.video, report.inputs)
            else:
                yield from _as_it_was_seen(session, report)
    except InputError as error:
        raise InputError(f"{args.video}: {error}") from None


def _as_it_was_seen(session: Session[GameView], report: Report) -> Iterator[Event]:
    ruled, t = [], 0.0
    for event in rule_again(session, report.steps()):
        ruled += json.loads(json.dumps(rulings([event])))
        t = event.t
        yield event
    if not _agree(report.rulings, ruled):
        complain(f"the live game, of version {report.release!r:.20}, ruled otherwise; report.json says how")
    yield from session.finish(t)


def _agree(then: list[object], now: list[dict[str, object]]) -> bool:
    """A later release may add fields to an event."""
    pairs = zip(then, now, strict=False)
    return len(then) == len(now) and all(
        isinstance(old, dict) and old.items() <= new.items() for old, new in pairs
    )


def _session(args: argparse.Namespace, inputs: list[Input], path: Path | None) -> Session[GameView]:
    try:
        plan = Plan.of_recording(inputs)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    if plan and path and recorded_deck(path).is_file():
        plan = replace(plan, deck=str(recorded_deck(path)))
    plan = _with_flags(plan or Plan(DEFAULT_GAME, default_players(_seats_pressed(inputs))), args)
    game = game_named(plan.game)
    options.check_power(game, args.power)
    deck = open_deck(plan.deck, game.name) if game.uses_deck else None
    try:
        return game.session(plan, deck)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _with_flags(plan: Plan, args: argparse.Namespace) -> Plan:
    given = {name: getattr(args, name) for name in ("game", "players", "deck", "power", "area")}
    # Help stays with its seat if the players are given other names.
    seated = zip(args.players or plan.players, map(plan.helps_in_force.get, plan.players), strict=False)
    plan = replace(plan, **{name: value for name, value in given.items() if value is not None})
    helps = {name: own for name, own in seated if own}
    return replace(plan, hints=plan.hints or args.hints, helps=helps).with_easy(args.easy)


def _own_inputs(video: Path) -> Path | None:
    beside = video.with_suffix(".jsonl")
    return beside if video.suffix.lower() == ".mkv" and beside.is_file() else None


def _seats_pressed(inputs: list[Input]) -> int:
    keys = {given.key for given in inputs}
    return max([2, *(seat for seat in range(1, MAX_PLAYERS + 1) if str(seat) in keys)])
