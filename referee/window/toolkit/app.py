"""The window, its stack of screens and the loop that drives them."""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import pygame
from pygame import FRect as Rect

from referee.phone.network import Listen
from referee.play.keys import Key
from referee.play.match import Match
from referee.sources.camera import Camera
from referee.sources.names import Source
from referee.storage.settings import load_settings, save_settings
from referee.window.language import speak
from referee.window.phones.desk import PHONES_KEY, PhoneDesk
from referee.window.toolkit import theme
from referee.window.toolkit.canvas import Action, Canvas, Point
from referee.window.toolkit.display import NoDisplayError as NoDisplayError
from referee.window.toolkit.display import open_display as open_display
from referee.window.toolkit.display import show_title, take_window
from referee.window.toolkit.keys import key_name
from referee.window.toolkit.layer import Layer
from referee.window.toolkit.sounds import Sounds
from referee.window.toolkit.speech import PATIENCE, Speech
from referee.window.toolkit.symbols import symbol
from referee.words.catalogue import later, next_language, next_language_name, say
from referee.words.complaints import complain
from rules.errors import InputError

_LONGEST_PAUSE = 0.045  # seconds between drawings; a little more than a camera's, which then sets the pace
_NOTICE_LASTS = 6.0
_NOT_TYPED = ("return", "escape", "tab", "up", "down", *(f"f{number}" for number in range(1, 13)))


class App:
    """`App(source).run(first_screen)` returns when the last screen is popped or the window is closed."""

    def __init__(
        self,
        source: Source | None = None,
        language: str | None = None,
        recordable: bool = False,
        listen: Listen | None = None,
    ) -> None:
        """None stands for the remembered choice. Raises NoDisplayError."""
        open_display()
        self.settings, warning = load_settings()
        self._saved = self.settings
        speak(language or self.settings.language)
        self.phones: PhoneDesk = PhoneDesk(self, listen)
        self.camera = Camera(
            source, recordable, remembered=self.settings.source, phone=self.phones.link.open_camera
        )
        self.screens: list[Layer] = []
        self.matches: list[Match[Any]] = []  # these run, whichever screen is on top
        self.popup: Layer | None = None
        self._shown: tuple[Layer, Callable[[], Layer]] | None = None  # a popup, and what made it
        self.notices: dict[str, tuple[str, float]] = {}  # by topic: the text, and when it goes
        self._told: set[str] = set()
        self._dragging: Layer | None = None
        self._drawn_at = 0.0
        self._sounds, self.speech = Sounds(), Speech()
        self.window = take_window()
        self.window.set_icon(_icon())
        if self.settings.full_screen:
            self.window.set_fullscreen(desktop=True)
        show_title(self.window)
        self.canvas = Canvas(self.window.get_surface().size)
        if warning:
            self.notify(warning)

    def push(self, screen: Layer) -> None:
        if self.screens:
            self.screens[-1].covered()
        self.screens.append(screen)
        self.popup = None

    def pop(self) -> None:
        self.screens.pop().close()
        self.popup = None
        if self.screens:
            self.screens[-1].uncovered()

    def replace(self, screen: Layer) -> None:
        self.screens.pop().close()
        self.screens.append(screen)
        self.popup = None

    def show(self, make: Callable[[], Layer]) -> None:
        """Opens a popup, which is made anew if the language changes."""
        self.popup = make()
        self._shown = self.popup, make

    def quit(self) -> None:
        while self.screens:
            self.screens.pop().close()

    def end_match(self, match: Match[Any]) -> None:
        self.matches.remove(match)
        match.close()
        for cause in match.losses():
            self.notify(say("Not all of that game was saved: {cause}", cause=cause))
            complain(f"not all of the game was saved: {cause}")  # the window may be closing

    def notify(self, text: str, topic: str = "") -> None:
        """Show a message for a few seconds, over whichever screen. It replaces one on the same topic."""
        self.notices[topic or text] = (text, time.monotonic() + _NOTICE_LASTS)

    def notify_once(self, text: str) -> None:
        """For a fault that lasts."""
        if text not in self._told:
            self._told.add(text)
            self.notify(text)

    def bindings(self) -> dict[Key, Action]:
        """The keys that work on every screen."""
        sound = later("sound: off") if self.settings.muted else later("sound: on")
        languages = f"{next_language_name()} / {say('English')}"  # as a whole it is not translated again
        return {
            PHONES_KEY: self.phones.show_code,
            Key(("f9",), "F9", languages, languages): self.toggle_language,
            Key(("f10",), "F10", later("Sound on or off"), sound): self.toggle_sound,
            Key(("f11",), "F11", later("Full screen"), later("full screen")): self.toggle_full_screen,
            Key(("ctrl+q",), "Ctrl+Q", later("Quit")): self.quit,
        }

    def press(self, name: str) -> None:
        top = self.popup or self.screens[-1]
        if action := next((do for key, do in self.bindings().items() if name in key.names), None):
            action()
        elif top.form.focused and name not in _NOT_TYPED:
            top.form.focused.press(name)
        elif name:
            top.key(name)

    def sound(self, name: str) -> None:
        if not self.settings.muted:
            self._sounds.play(name)
            if not self._sounds.available:
                self.notify_once(say("No sound device was found, so the game is silent."))

    def speak(self, *lines: str, patience: float = PATIENCE, urgent: bool = True) -> None:
        """Urgent lines cut off what is being said. Each later line may wait that much longer."""
        if urgent and lines:
            self.speech.hush()
        if self.settings.voice and not self.settings.muted:
            for number, line in enumerate(lines, 1):
                self.speech.say(line, patience * number)

    def remember(self, **changes: Any) -> None:
        """Change settings. They hold for this run even if they cannot be saved."""
        if "source" in changes:
            changes.setdefault("whole_address", False)  # what was said of one address holds for no other
        self.settings = replace(self.settings, **changes)
        try:
            if self.settings != self._saved and (warning := save_settings(self.settings, self._saved)):
                self.notify(warning)
            self._saved = self.settings
        except InputError as error:
            self.notify_once(str(error))

    def toggle_sound(self) -> None:
        self.remember(muted=not self.settings.muted)
        self.speech.hush()
        self.sound("grab")

    def toggle_voice(self) -> None:
        self.remember(voice=not self.settings.voice)
        self.speak("Hands up!")

    def toggle_language(self) -> None:
        self.remember(language=next_language())
        speak(self.settings.language)
        if self._shown and self._shown[0] is self.popup:
            typed = self._shown[0].form.focused
            self.show(self._shown[1])
            if typed and (field := self._shown[0].form.focused):
                field.text, field.selected = typed.text, typed.selected

    def toggle_full_screen(self) -> None:
        self.remember(full_screen=not self.settings.full_screen)
        if self.settings.full_screen:
            self.window.set_fullscreen(desktop=True)
        else:
            self.window.set_windowed()

    def run(self, screen: Layer | None = None) -> None:
        """Closes the window afterwards, also after Ctrl-C."""
        try:
            if screen:
                self.push(screen)
            while self.screens:
                self.camera.poll()
                due = time.monotonic() - self._drawn_at > _LONGEST_PAUSE
                if self.camera.fresh or due or pygame.event.peek(_URGENT):
                    self._step()
                else:
                    time.sleep(0.004)
        finally:
            self.close()

    def step(self) -> None:
        """One turn of the loop, without waiting."""
        self.camera.poll()
        self._step()

    def close(self) -> None:
        if not pygame.display.get_init():
            return
        self.quit()
        self.camera.stop()
        self.phones.close()
        self.speech.close()
        self._sounds.close()
        self.window.destroy()
        pygame.display.quit()

    def _step(self) -> None:
        self._drawn_at = time.monotonic()
        for match in self.matches:
            self._guarded(match.step)
            for problem in match.problems():
                self.notify(say("{problem}. The game goes on.", problem=problem))
        if self.screens:
            self._guarded(self.screens[-1].update)
        self._guarded(self.phones.step)
        for event in pygame.event.get():
            if self.screens:
                self._guarded(self._handle, event)
        if self.screens:
            self._speak_on()
            (self.popup or self.screens[-1]).form.update()
            self.draw()

    def _speak_on(self) -> None:
        self.speech.update()
        if self.settings.voice and not self.settings.muted:
            for problem in self.speech.problems:
                self.notify_once(problem[0].upper() + problem[1:])

    def _guarded(self, work: Callable[..., None], *arguments: object) -> None:
        try:
            work(*arguments)
        except InputError as error:  # the user can put it right, so it must not end a game
            self.notify(str(error))

    def _handle(self, event: pygame.Event) -> None:
        top = self.popup or self.screens[-1]
        if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
            self.quit()
        elif event.type == pygame.KEYDOWN:
            self.press(key_name(event))
        elif event.type == pygame.TEXTINPUT and top.form.focused:
            top.form.focused.type(event.text)
        else:
            self._handle_mouse(top, event)

    def _handle_mouse(self, top: Layer, event: pygame.Event) -> None:
        x, y = getattr(event, "pos", (0, 0))
        units = (
            self.canvas.rect.w / self.window.size[0]
        )  # the mouse counts in points, which may be several pixels
        at = (x * units, y * units)
        match event.type:
            case pygame.MOUSEBUTTONDOWN:
                self._click(top, at, event.button)
            case pygame.MOUSEMOTION:
                self.canvas.mouse = at
                if self._dragging is top:
                    top.drag(at)
            case pygame.MOUSEBUTTONUP if self._dragging is top:
                self._dragging = None
                top.release(at)
            case pygame.WINDOWLEAVE:
                self.canvas.mouse = (-1, -1)
            case pygame.MOUSEWHEEL:
                top.scroll(-event.y)

    def _click(self, top: Layer, at: Point, mouse_button: int) -> None:
        left = mouse_button == pygame.BUTTON_LEFT
        if mouse_button == pygame.BUTTON_RIGHT or (left and pygame.key.get_mods() & pygame.KMOD_CTRL):
            top.right_click(at)
        elif left and (spot := self.canvas.spot_at(at)):
            spot.action()
            if not self.screens or top is not (self.popup or self.screens[-1]):
                self.canvas.spots = []  # a double click must not press a button that has gone
        elif left:
            self._dragging = top
            top.click(at)

    def draw(self) -> None:
        surface = self.window.get_surface()
        if surface.size != self.canvas.surface.size:
            self.canvas = Canvas(surface.size)
        canvas, mouse = self.canvas, self.canvas.mouse
        canvas.begin()
        canvas.mouse = (-1, -1) if self.popup else mouse
        self.screens[-1].draw(canvas)
        canvas.mouse = mouse
        if self.popup:
            canvas.spots = []
            self.popup.draw(canvas)
        self._draw_notices(canvas)
        surface.blit(canvas.surface, (0, 0))
        self.window.flip()

    def _draw_notices(self, canvas: Canvas) -> None:
        self.notices = {
            topic: notice for topic, notice in self.notices.items() if notice[1] > time.monotonic()
        }
        middle, top = self.screens[-1].notices_at(canvas)
        for text, _ in list(self.notices.values())[-3:]:
            wanted = canvas.text_width(text, 22) + 48
            rect = Rect(0, 0, min(wanted, 1100), 48 if wanted <= 1100 else 76)
            rect.midtop = (middle, top)
            rect.left = max(rect.left, 24)
            canvas.panel(rect, theme.TEXT, 14)
            canvas.paragraph(text, rect.inflate(-32, -20), 22, theme.NIGHT, centred=True)
            top = rect.bottom + 8


_URGENT = (pygame.KEYDOWN, pygame.MOUSEBUTTONDOWN, pygame.QUIT, pygame.WINDOWCLOSE)


def _icon() -> pygame.Surface:
    canvas = Canvas((64, 64))
    canvas.begin()
    symbol(canvas, "diamond", canvas.rect.center, 520, theme.GOLD)
    return canvas.surface
