"""Something true and kind to say of each player, from this game and from those before it."""

from collections.abc import Sequence

from referee.play.feats import Feats, in_seconds
from referee.play.session import GameView
from referee.storage.players import Bests, Outcome
from referee.words.catalogue import say
from rules.helps import Help


def outcomes(id: str, game: str, view: GameView, feats: Sequence[Feats]) -> list[Outcome]:
    helps = view.helps or [Help()] * len(view.players)
    return [
        Outcome(
            id,
            game,
            name,
            max(view.scores[seat] - helps[seat].head_start, 0),
            seat in view.winners and len(view.players) > 1,
            feats[seat].fastest,
            feats[seat].highest,
        )
        for seat, name in enumerate(view.players)
    ]


def new_bests(now: Outcome, before: Bests) -> list[str]:
    """A first game sets no record, as there was none to beat."""
    lines = []
    if now.won and before.played and not before.won:
        lines.append(say("A first win!"))
    if before.points is not None and now.points > before.points:
        lines.append(say("Personal best! Points earned: {number}", number=now.points))
    if now.fastest and before.fastest and now.fastest < before.fastest:
        lines.append(say("Personal best! A claim in {time}", time=in_seconds(now.fastest)))
    if now.highest and before.highest and now.highest > before.highest:
        lines.append(say("Personal best! Storey {number}", number=now.highest))
    return lines


def standing_bests(bests: Bests) -> str:
    """Empty if there are none."""
    parts = [
        say("score {number}", number=bests.points) if bests.points else "",
        say("claim in {time}", time=in_seconds(bests.fastest)) if bests.fastest else "",
        say("storey {number}", number=bests.highest) if bests.highest else "",
    ]
    return ", ".join(filter(None, parts))
