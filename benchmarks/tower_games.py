"""How many turns of simulated Kaartenhuis the camera calls right.

Half of the games have one of the faults of a real room. Questions are not answered. A turn that has gone
wrong is put right by key three seconds after its time is up, as the players would, so that one miss counts
once. A miss is `late` if the right call had come by then, `asked` if a question or a warning that the
camera cannot see came or still stood, and otherwise `silent`.
Prints each miss, then the totals as JSON.
"""

import json
from collections import Counter
from collections.abc import Sequence

from benchmarks import one_thread
from benchmarks.claim_grades import Line
from benchmarks.seeds import parsed, seeded_parser
from benchmarks.whole_games import add_photographs
from models.synthetic.cutouts import Photographs
from models.synthetic.room_faults import FAULTS
from models.synthetic.tower.script import Turn
from models.synthetic.tower.simulator import TowerSimulator
from referee.games.tower.scorebook import NAME
from referee.games.tower.session import TowerSession
from referee.play.plan import Plan
from referee.storage.inputs import Input

TOTALS = "games perfect_games turns right late asked silent false_storeys false_collapses questions"
PATIENCE = 3.0  # seconds; the next turn cannot be over by then


def grade(turns: Sequence[Turn], events: Sequence[Line], grace: float = 0) -> tuple[list[Turn], list[Line]]:
    """The turns that were not called rightly in their time, and the calls that match no turn."""
    calls = [event for event in events if event["event"] in ("storey", "collapse")]
    missed = []
    for turn in turns:
        wanted = (turn.event, turn.player, turn.number)
        timely = [call for call in calls if turn.start <= call["t"] <= turn.end + grace]
        if right := [call for call in timely if (call["event"], call["player"], call["number"]) == wanted]:
            calls.remove(right[0])
        else:
            missed.append(turn)
    return missed, calls


def referee_game(game: TowerSimulator, fps: float) -> list[Line]:
    """The events that came from the camera."""
    events: list[Line] = []
    session = TowerSession(Plan(NAME, game.players))
    by_hand = TowerSession(Plan(NAME, game.players))
    turns = list(game.turns)
    for t, frame in game.frames(fps):
        if turns and turns[0].end - 1 / fps < t <= turns[0].end and _in_doubt(session):
            events.append({"t": t, "event": "still-open"})
        if turns and t > turns[0].end + PATIENCE:
            call = {"name": "call", "call": "built" if turns.pop(0).event == "storey" else "collapse"}
            known = len(by_hand.snapshot()()["history"]["steps"])
            by_hand.handle(Input(t, action=call))
            if session.view().game != by_hand.view().game:
                if _in_doubt(session):
                    events.append({"t": t - PATIENCE, "event": "still-open"})
                while session.snapshot()()["history"]["done"] > known:
                    session.handle(Input(t, key="backspace"))
                session.handle(Input(t, action=call))
        events += [event.to_json() for event in session.see(t, frame)]
    return events


def _in_doubt(session: TowerSession) -> bool:
    return bool(session.view().question or session.view().trouble)


def measure(seed: int, fps: float, photographs: Photographs) -> Counter[str]:
    faults = [list(FAULTS)[seed // 4 % len(FAULTS)]] if seed % 4 < 2 else []
    game = TowerSimulator(seed, "ABC"[: 2 + seed % 2], photographs=photographs, faults=faults)
    events = referee_game(game, fps)
    untimely = grade(game.turns, events)[0]
    missed, uncalled = grade(game.turns, events, PATIENCE)
    questions = [event["t"] for event in events if event["event"] in ("question", "cannot-see")]
    still_open = [event["t"] for event in events if event["event"] == "still-open"]
    misses: Counter[str] = Counter()
    for turn in untimely:
        asked = any(turn.start - PATIENCE <= t <= turn.end + PATIENCE for t in questions + still_open)
        misses[kind := "late" if turn not in missed else "asked" if asked else "silent"] += 1
        print(f"seed {seed} {faults}: {kind}: {turn}", flush=True)
    for event in uncalled:
        print(f"seed {seed}: uncalled for: {event}", flush=True)
    return misses + Counter(
        games=1,
        perfect_games=int(not untimely and not uncalled),
        turns=len(game.turns),
        right=len(game.turns) - len(untimely),
        false_storeys=sum(event["event"] == "storey" for event in uncalled),
        false_collapses=sum(event["event"] == "collapse" for event in uncalled),
        questions=len(questions),
    )


def main() -> None:
    parser = seeded_parser(__doc__)
    parser.add_argument("--games", type=int, default=20)
    parser.add_argument("--fps", type=float, default=5)
    add_photographs(parser)
    arguments = parsed(parser)
    one_thread()
    total: Counter[str] = Counter()
    for seed in range(arguments.seed, arguments.seed + arguments.games):
        total.update(measure(seed, arguments.fps, arguments.photographs))
    print(json.dumps({name: total[name] for name in TOTALS.split()}))


if __name__ == "__main__":
    main()
