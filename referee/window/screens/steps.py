"""The top of a screen of the first run: its question, and how far the user has come."""

from referee.window.toolkit import theme
from referee.window.toolkit.canvas import Canvas
from referee.window.toolkit.symbols import badge
from referee.words.catalogue import say

HEADER = 84  # its height
_STEP = 140


def draw_header(canvas: Canvas, title: str, step: int) -> None:
    canvas.text(title, (28, HEADER / 2), 42, heavy=True, width=canvas.rect.w - 3 * _STEP - 64)
    draw_steps(canvas, step)


def draw_steps(canvas: Canvas, step: int) -> None:
    """They count from 1."""
    for number, name in enumerate((say("Picture"), say("Cards"), say("Players")), 1):
        x = canvas.rect.right - (4 - number) * _STEP
        colour = theme.GOLD if number == step else theme.GOOD if number < step else theme.RAISED
        badge(canvas, "tick" if number < step else str(number), (x, HEADER / 2), 17, colour)
        ink = theme.TEXT if number == step else theme.MUTED
        canvas.text(name, (x + 25, HEADER / 2), 21, ink, width=_STEP - 48)
