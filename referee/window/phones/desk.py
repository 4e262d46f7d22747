"""Joins the window to the phones, whichever screen is on top."""

from functools import partial
from typing import Any, Protocol

from referee.phone.aiming import Aiming, from_the_side
from referee.phone.network import Listen
from referee.phone.phones import Phones
from referee.phone.role import Role
from referee.play.keys import Key
from referee.play.match import Match
from referee.sources.camera import Camera
from referee.sources.names import PHONE, Source
from referee.sources.status import Status
from referee.storage.settings import Settings
from referee.window.phones.codes import CodePopup
from referee.window.phones.hints import OwnPhones
from referee.window.phones.sheets import Sheets
from referee.window.toolkit.band import News
from referee.window.toolkit.canvas import Action
from referee.window.toolkit.layer import Layer
from referee.window.toolkit.layout import Board
from referee.words.catalogue import language, later, say
from rules.errors import InputError

PHONES_KEY = Key(("f7",), "F7", later("A phone as camera or scoreboard"), later("phones"))


class Host(Protocol):
    """The app, which cannot be imported here because it holds the desk."""

    camera: Camera
    settings: Settings
    screens: list[Layer]
    matches: list[Match[Any]]
    popup: Layer | None
    notices: dict[str, tuple[str, float]]

    def remember(self, **changes: Any) -> None: ...

    def notify(self, text: str) -> None: ...


class PhoneDesk:
    """Whatever shows a code may raise InputError."""

    def __init__(self, app: Host, listen: Listen | None = None) -> None:
        self.link = Phones(listen)
        self._app, self._aiming, self._sheets = app, Aiming(), Sheets()
        self._own = OwnPhones(app.notify)
        self._status = Status.OPENING  # the camera's, at the last step
        self._due: list[Role] = []  # codes to show when no popup is in the way
        self._given_up: Source | None = None  # the camera to go back to, if no phone comes
        self._undone, self._undone_in = (
            ("", 0.0),
            language(),
        )  # that notice cannot follow a change of language

    def show_code(self) -> None:
        """The one that is most likely wanted."""
        missing = self._app.camera.status in (Status.NO_PHONE, Status.PHONE_LOST)
        self._show(Role.CAMERA if missing else Role.SCOREBOARD)

    def use_phone(self) -> None:
        """As the camera. It is remembered once it sends a picture."""
        camera, before = self._app.camera, self._app.camera.source
        if before != PHONE:
            camera.use(PHONE)
            self._given_up = before
        camera.start()
        self._show(Role.CAMERA)

    def add_scoreboard(self) -> None:
        self.link.open(Role.SCOREBOARD)
        self._due.append(Role.SCOREBOARD)

    def step(self) -> None:
        if self.link.serves(Role.CAMERA):
            self._follow_camera()
        if self.link.serves(Role.SCOREBOARD):
            self._serve_scoreboard()
        if self._due and self._app.popup is None:
            self._show(self._due.pop(0))

    def close(self) -> None:
        self.link.close()
        self._aiming.close()

    @property
    def _side_view(self) -> bool:
        return any(screen.side_view for screen in self._app.screens)

    def _show(self, role: Role) -> None:
        self.link.open(role)
        self._due = [other for other in self._due if other is not role]
        tabs: dict[Role, Action] = {Role.CAMERA: self.use_phone} if self._app.camera.live else {}
        tabs[Role.SCOREBOARD] = partial(self._show, Role.SCOREBOARD)
        self._app.popup = CodePopup(self.link, role, tabs, self._dismiss, self._side_view)

    def _dismiss(self) -> None:
        self._app.popup = None
        before, self._given_up = self._given_up, None
        if before is not None:
            self._app.camera.use(before)

    def _follow_camera(self) -> None:
        app, camera = self._app, self._app.camera
        before, self._status = self._status, camera.status if camera.source == PHONE else Status.OPENING
        showing = isinstance(app.popup, CodePopup) and app.popup.role is Role.CAMERA
        if self._status is not Status.NO_PHONE:
            self._due = [role for role in self._due if role is not Role.CAMERA]
        elif before is not Status.NO_PHONE and not showing:
            self._due.insert(0, Role.CAMERA)
        if self._status is not Status.LIVE:
            return
        if self._given_up is not None:
            self._given_up = None
            app.remember(source=PHONE)
        if showing and before is not Status.LIVE:
            app.popup = None
        self.link.camera.view = self._view()

    def _view(self) -> dict[str, Any]:
        app = self._app
        if not self._side_view:
            # A game may have an area of its own, from --area.
            area = next((match.choices.area for match in app.matches if match.watching), app.settings.area)
            return self._aiming.from_above(app.camera.fresh, area)
        board = self._board()
        return from_the_side(board.warning if board else "")

    def _serve_scoreboard(self) -> None:
        self._show_board()
        for press in self.link.scoreboard.presses():
            try:
                press.taken.set_result(self._sheets.buttons.carry_out(press))
            except InputError as error:
                press.taken.set_exception(error)
                raise
            self._show_board()  # this press may have taken away the button of the next

    def _show_board(self) -> None:
        scoreboard, playing = self.link.scoreboard, next((m for m in self._app.matches if m.watching), None)
        own = self._own.of(playing, scoreboard.page_names)
        scoreboard.show(self._sheets.of(self._board(), self._notice(), own))

    def _board(self) -> Board | None:
        """Of the topmost layer that has one. A screen's buttons work only while no other screen covers it."""
        if self._app.popup and (board := self._app.popup.board()):
            return board
        for depth, screen in enumerate(reversed(self._app.screens)):
            if board := screen.board():
                return _paused(board) if depth else board
        return None

    def _notice(self) -> str:
        camera = self._app.camera
        if camera.live and not camera.status.usable:
            return say("The referee has no picture.")
        undone = self._app.notices.get("undo", ("", 0))
        if undone != self._undone:
            self._undone, self._undone_in = undone, language()
        return undone[0] if self._undone_in == language() else ""


def _paused(board: Board) -> Board:
    news = News(say("Paused"), say("The laptop is showing another screen"))
    return Board(board.heading, board.standings, news, warning=board.warning)
