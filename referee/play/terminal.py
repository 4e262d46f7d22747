"""What the terminal shows of a game."""

from tqdm import tqdm

from calibration.decks.deck import Deck
from calibration.decks.library import load_deck
from referee.play.events import Event
from rules.faces import FIRST_GAME


def narrate(event: Event) -> str:
    minutes, seconds = divmod(round(event.t, 1), 60)
    return f"{minutes:3.0f}:{seconds:04.1f}  {event.words()}"


def open_deck(name: str, game: str = FIRST_GAME) -> Deck:
    """With a progress bar if it must first be learnt again for a newer reader."""
    with tqdm(desc="Learning the deck", unit="card", delay=0.5, leave=False, disable=None) as bar:

        def advance(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        return load_deck(name, advance, game)
