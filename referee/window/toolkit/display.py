"""Opens the window. It imports little, so that the window shows while the rest of the program loads."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

import pygame

from referee.window.toolkit import theme
from referee.window.toolkit.quiet import quietly
from rules.errors import InputError

TITLE = "Table Referee"
DESIGN = (1280, 720)
FONTS = Path(__file__).with_name("fonts")

_early: list[pygame.Window] = []  # that waits for the app


class NoDisplayError(InputError):
    """There is no screen to open a window on."""


def open_display() -> str:
    """The name of SDL's video driver. Raises NoDisplayError."""
    try:
        with quietly():
            pygame.display.init()
    except pygame.error as error:
        raise NoDisplayError(f"there is no screen to open a window on ({error})") from None
    driver = pygame.display.get_driver()
    # Left to itself, SDL falls back on a driver that shows nothing.
    if driver in ("offscreen", "dummy", "evdev") and os.environ.get("SDL_VIDEODRIVER") != driver:
        pygame.display.quit()
        raise NoDisplayError("there is no screen to open a window on")
    return driver


@contextlib.contextmanager
def early_window() -> Iterator[None]:
    """Shows the title at once. The app takes this window over, or says that there is no screen."""
    with contextlib.suppress(NoDisplayError):
        open_display()
        _early.append(take_window())
    try:
        yield
    finally:
        while _early:
            _early.pop().destroy()


def take_window() -> pygame.Window:
    """The early window, or else a new one."""
    if _early:
        return _early.pop()
    desktop = pygame.display.get_desktop_sizes()[0]
    shrink = min(1, 0.94 * desktop[0] / DESIGN[0], 0.86 * desktop[1] / DESIGN[1])
    size = (int(DESIGN[0] * shrink), int(DESIGN[1] * shrink))
    window = pygame.Window(TITLE, size, resizable=True, allow_high_dpi=True)
    window.minimum_size = (480, 270)
    show_title(window)
    return window


def show_title(window: pygame.Window) -> None:
    pygame.event.pump()  # some systems show a window only once its first events have been read
    pygame.font.init()
    surface = window.get_surface()
    surface.fill(theme.NIGHT)
    x, y, unit = surface.width / 2, surface.height / 2, surface.height / 9
    emblem = [(x + dx * unit, y + (dy - 1) * unit) for dx, dy in theme.EMBLEM]
    pygame.draw.polygon(surface, theme.GOLD, emblem)
    title = pygame.Font(FONTS / "Nunito-Black.ttf", round(0.9 * unit)).render(TITLE, True, theme.TEXT)
    surface.blit(title, title.get_rect(center=(x, y + 0.8 * unit)))
    window.flip()
