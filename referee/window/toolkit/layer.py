"""What the app asks of a screen or a popup. Positions are in the canvas's design units."""

from referee.window.toolkit.canvas import Canvas, Point
from referee.window.toolkit.layout import Board
from referee.window.toolkit.widgets import Form


class Layer:
    """Only `draw` is required. Only the top screen of the app's stack is called."""

    side_view = False  # whether the camera looks from the side, and not down on cards

    def __init__(self) -> None:
        self.form = Form()

    def draw(self, canvas: Canvas) -> None:
        raise NotImplementedError

    def board(self) -> Board | None:
        """For a phone that serves as a scoreboard."""
        return None

    def notices_at(self, canvas: Canvas) -> Point:
        """The middle of the top of the app's notices, which is below a screen's title."""
        return canvas.rect.centerx, 92

    def update(self) -> None:
        """Before each drawing. `app.camera.fresh` holds each new frame for one call."""

    def key(self, name: str) -> None:
        """A key as `keys.key_name` names it, unless a text field took it."""

    def click(self, at: Point) -> None:
        """The left button went down, on nothing that was drawn as clickable."""

    def drag(self, at: Point) -> None:
        """The mouse moved after `click`, with the button still down."""

    def release(self, at: Point) -> None:
        """The button came up after `click`."""

    def right_click(self, at: Point) -> None:
        """The right button, or the left one with Ctrl."""

    def scroll(self, steps: int) -> None:
        """The wheel turned; down is positive."""

    def covered(self) -> None:
        """Another screen was pushed over this one."""

    def uncovered(self) -> None:
        """The screen over this one was popped."""

    def close(self) -> None:
        """This screen was popped, or the window is closing."""
