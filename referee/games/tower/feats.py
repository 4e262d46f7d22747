"""What each player did well in a game of Kaartenhuis. It is read from the score sheet."""

from referee.play.feats import Feats
from referee.words.catalogue import say, say_counted
from rules.tower.game import TowerGame


def feats_in(game: TowerGame) -> list[Feats]:
    return [_own(seat, game) for seat in range(len(game.players))]


def _own(seat: int, game: TowerGame) -> Feats:
    built = [
        storey
        for played in game.rounds
        for storey in range(1, played.height + 1)
        if (played.starter + storey - 1) % len(game.players) == seat
    ]
    toppled, praise = any(played.blamed == seat for played in game.rounds), []
    if len(game.players) > 1 and max(played.height for played in game.rounds) in built:
        praise.append(say("Topped the tallest tower, with storey {number}", number=max(built)))
    if built:
        praise.append(say_counted("Built {number} storey", "Built {number} storeys", len(built)))
    if not toppled:
        praise.append(say("Steady hands: toppled nothing"))
    return Feats(tuple(praise), highest=max(built, default=None))
