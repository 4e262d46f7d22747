"""Referee a video on its own clock, with no window."""

import argparse
import json
from dataclasses import replace
from pathlib import Path

from referee.commands import options
from referee.games.registry import DEFAULT_GAME, game_named, games
from referee.play.plan import Plan
from referee.play.playback import play_back
from referee.play.terminal import narrate, open_deck
from referee.sources.video import video_frames
from referee.storage.inputs import Input, read_inputs
from referee.storage.recording import recorded_deck
from rules.errors import InputError
from rules.players import MAX_PLAYERS, default_players


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("video", metavar="VIDEO")
    parser.add_argument(
        "--game", type=str.lower, choices=games(), help="(default: as recorded, or else hands-up)"
    )
    parser.add_argument(
        "--inputs", type=Path, metavar="FILE.jsonl", help="the keys and clicks (default: a recording's own)"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON line per event")
    options.add_players(parser)
    options.add_deck(parser, "as recorded, or else builtin")
    options.add_table(parser)
    options.add_language(parser)  # so that any flags of `play` can be reused


def run(args: argparse.Namespace) -> int:
    path = args.inputs or _own_inputs(Path(args.video))
    inputs = read_inputs(path) if path else []
    try:
        plan = Plan.of_recording(inputs)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    if plan and path and recorded_deck(path).is_file():
        plan = replace(plan, deck=str(recorded_deck(path)))
    given = {name: getattr(args, name) for name in ("game", "players", "deck", "power", "area")}
    plan = replace(
        plan or Plan(DEFAULT_GAME, default_players(_seats_pressed(inputs))),
        **{name: value for name, value in given.items() if value is not None},
    )
    game = game_named(plan.game)
    options.check_power(game, args.power)
    deck = open_deck(plan.deck, game.name) if game.uses_deck else None
    try:
        session = game.session(replace(plan, hints=plan.hints or args.hints), deck)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    for event in play_back(session, video_frames(args.video, session.wants_frame), inputs):
        print(json.dumps(event.to_json()) if args.json else narrate(event), flush=True)
    return 0


def _own_inputs(video: Path) -> Path | None:
    beside = video.with_suffix(".jsonl")
    return beside if video.suffix.lower() == ".mkv" and beside.is_file() else None


def _seats_pressed(inputs: list[Input]) -> int:
    keys = {given.key for given in inputs}
    return max([2, *(seat for seat in range(1, MAX_PLAYERS + 1) if str(seat) in keys)])
