"""Both pages in a real Chromium, which plays a file as its camera, against the real app."""

import contextlib
import json
import time

import pytest

from benchmarks import browser
from referee.lobby.launcher import Launcher
from referee.phone.role import Role
from referee.play.plan import Plan
from referee.sources.names import PHONE
from referee.storage.inputs import Input
from referee.window.toolkit.app import App
from rules.helps import Help
from tests.referee.phone.client import LOOPBACK, Client, jpeg
from tests.referee.tabletop import CARDS, HANDS_UP, THEFT, TOWER, WRONG, ScriptedCamera, place, table

pytestmark = pytest.mark.skipif(bool(browser.MISSING), reason=browser.MISSING)
HOSTILE = "<img src=x onerror=window.hit=1>"
_TRACK = "document.querySelector('video').srcObject?.getVideoTracks()[0]"
_COUNT_UPLOADS = """
const send = fetch;
let now = (window.most = 0);
window.fetch = (...given) => {
  window.most = Math.max(window.most, (now += given[0].startsWith("frame")));
  return send(...given).finally(() => (now -= given[0].startsWith("frame")));
};"""
_OUT_OF_SIGHT = """
const parts = document.querySelectorAll("#news > *, #own > *, #news button, .score, .name, footer button");
return [...parts].filter((part) => {
  const [a, b] = [part, part.closest("#news, li") ?? document.body].map((e) => e.getBoundingClientRect());
  const cut = part.className === "name" && part.scrollWidth > part.clientWidth;
  return a.width && (cut || a.left < b.left || a.right > b.right || a.top < b.top || a.bottom > b.bottom);
}).map((part) => part.id || part.className)"""
_MARK_BUTTON = """
const within = document.querySelector("#menu:not([hidden])") ?? document;
const shown = [...within.querySelectorAll("button")].filter((e) => e.offsetWidth);
const found = shown.find((e) => e.innerText.startsWith(arguments[0]));
document.querySelectorAll("button").forEach((e) => e.toggleAttribute("data-chosen", e === found));
return Boolean(found)"""
# Taps as a finger does that was already on its way: just after the page has heard of the next step.
_TAP_UNDO_AFTER_NEWS = """
new MutationObserver((_, observer) => {
  observer.disconnect();
  setTimeout(() => document.getElementById("undo").click(), 300);
}).observe(document.getElementById("players"), { childList: true, subtree: true });"""


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    with browser.chromium(
        browser.write_film(tmp_path_factory.mktemp("film") / "a.y4m", [table()] * 2, 5)
    ) as opened:
        yield opened


class Family:
    """The laptop, and a window of the browser for each phone."""

    def __init__(self, chromium):
        self.browser, self.app = chromium, App(PHONE, "en", listen=LOOPBACK)
        self.app.remember(voice=False)
        self.pages = []

    @property
    def game(self):
        return self.app.screens[-1]

    def play(self, game, players, **choices):
        self.app.push(Launcher(self.app).play(Plan(game, players, **choices)))

    def scan(self, role):
        self.browser.switch_to.new_window("window")
        self.pages.append(self.browser.current_window_handle)
        browser.resize(self.browser, 360, 640)
        browser.visit(self.browser, self.app.phones.link.open(role))
        return self.pages[-1]

    def until(self, condition):
        """The limit only keeps a failure from hanging."""
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline, f"{self.texts('body')} {self.app.canvas.texts}"
            self.app.step()
            time.sleep(0.1)

    def run(self, script, *arguments):
        return self.browser.execute_script(script, *arguments)

    def texts(self, selector):
        return self.run(
            "return [...document.querySelectorAll(arguments[0])].map((e) => e.innerText)", selector
        )

    def reads(self, text, page=None):
        if page:
            self.browser.switch_to.window(page)
        self.until(lambda: text in self.texts("body")[0])

    def tap(self, selector):
        self.ready(selector)
        self.browser.find_element("css selector", selector).click()

    def ready(self, selector, page=None):
        """Until a tap on it is neither double nor meant for the button that was there before."""
        if page:
            self.browser.switch_to.window(page)
        time.sleep(0.4)
        self.until(lambda: self.texts(f"{selector}:enabled:not(.changed)"))

    def choose(self, label):
        """Tap the button, perhaps in an open menu, whose text starts like this."""
        self.until(lambda: self.run(_MARK_BUTTON, label))
        self.tap("[data-chosen]")

    def window_says(self, text):
        self.until(lambda: text in "\n".join(self.app.canvas.texts))

    def sees_all_cards(self):
        self.app.step()
        self.until(lambda: self.app.camera.fresh)
        self.until(lambda: sorted(str(p.card) for p in self.game.view.open_cards if p.firm) == sorted(CARDS))

    def name(self, cards):
        for card in cards:
            self.game.give(Input(click=place(card)))

    def wifi(self, on, latency=0):
        conditions = {"offline": not on, "latency": latency, "downloadThroughput": -1, "uploadThroughput": -1}
        self.browser.execute_cdp_cmd("Network.enable", {})
        self.browser.execute_cdp_cmd("Network.emulateNetworkConditions", conditions)

    def close(self):
        self.app.close()
        for page in self.pages:
            self.browser.switch_to.window(page)
            self.browser.close()
        self.browser.switch_to.window(self.browser.window_handles[0])


@pytest.fixture
def family(chromium, no_devices):
    with contextlib.closing(Family(chromium)) as family:
        yield family


def test_a_claim_on_the_phones_picture_is_judged_in_the_window_and_on_the_scoreboard(family):
    family.play(HANDS_UP, ("Zoë", HOSTILE), power=False)
    family.window_says("Waiting for a phone")
    family.scan(Role.CAMERA)
    family.reads("This view is good.")
    assert family.run("return document.getElementById('cards').getAttribute('d')").count("M") == len(CARDS)
    assert family.app.popup is None and family.app.camera.frame.image.shape == (720, 1280, 3)
    assert family.run(f"return {_TRACK}.getConstraints().facingMode") == "environment"
    assert family.run("return import('./page.js').then((page) => page.staysAwake())")
    family.sees_all_cards()

    family.scan(Role.SCOREBOARD)
    family.reads(HOSTILE)
    family.game.press("space")
    family.until(lambda: family.texts("#mark")[0].isdigit())
    family.name(THEFT)
    family.window_says("Theft!")
    family.reads("Theft!")
    family.until(lambda: family.run("return [...document.images].filter((i) => i.naturalWidth).length") == 3)
    family.until(lambda: not family.run(_OUT_OF_SIGHT))
    family.tap("#players li:nth-child(2) button")
    family.until(lambda: family.texts(".score") == ["0", "4"])
    assert family.game.view.scores == (0, 4) and family.run("return window.hit") is None

    family.tap("#undo")
    family.until(lambda: family.texts(".score") == ["0", "0"])
    assert family.game.view.scores == (0, 0) and "Undone" in family.texts("#notice")[0]


def test_the_game_outlasts_a_slow_wifi_a_drop_a_lock_and_a_turn(family):
    family.play(HANDS_UP, ("Zoë", "Łukasz"), power=False)
    family.scan(Role.CAMERA)
    family.sees_all_cards()
    family.game.act("set-total", seat=1, total=7)

    family.run(_COUNT_UPLOADS)
    family.wifi(True, latency=1200)
    family.reads("The Wi-Fi is slow")
    assert family.run("return most") == 2  # all other frames were dropped
    family.wifi(False)
    family.reads("No contact with the laptop")
    family.window_says("Connection lost")
    family.wifi(True)
    family.sees_all_cards()

    locked = family.run(f"const track = {_TRACK}; track.stop(); return track.id")
    family.until(lambda: family.run(f"return {_TRACK}?.id") not in (locked, None))
    family.sees_all_cards()
    family.game.press("space")
    family.game.press("1")
    family.name(WRONG)
    family.window_says("False alarm!")
    assert family.game.view.scores == (0, 7)

    family.run(f"{_TRACK}.applyConstraints({{width: {{exact: 540}}, height: {{exact: 720}}}})")
    family.until(lambda: family.game.view.table.size == (540, 720))


def test_a_second_phone_waits_until_it_is_told_to_take_over_and_an_old_code_says_so(family):
    family.play(TOWER, ("Zoë", "Łukasz"))
    first = family.scan(Role.CAMERA)
    family.reads("from the side")  # so says the first advice, and also the one that follows it in time
    family.scan(Role.CAMERA)
    family.reads("Another phone is the camera.")
    assert family.run("return document.querySelector('video').srcObject") is None
    family.tap("#again")
    family.reads("from the side")
    family.browser.refresh()
    family.reads("from the side")
    assert Client(family.app.phones.link.address(Role.CAMERA)).ask("frame", jpeg()) == 409
    family.reads("Another phone is the camera.", first)
    family.app.toggle_language()
    family.reads("Een andere telefoon")
    family.browser.switch_to.window(family.pages[-1])
    family.until(lambda: family.run("return document.documentElement.lang") == "nl")

    family.app.phones.link._keys[Role.CAMERA] = "of the next run"
    family.reads("Deze code", family.pages[-1])
    family.browser.refresh()
    family.reads("Deze code is fout")
    assert family.run("return getComputedStyle(document.body).backgroundColor") == "rgb(17, 20, 43)"


def test_two_phones_play_the_tower_and_undo_once_when_both_tap(family):
    family.play(TOWER, ("Zoë", "Łukasz"), camera=False)
    first, second = family.scan(Role.SCOREBOARD), family.scan(Role.SCOREBOARD)
    for _ in range(2):
        family.game.act("call", call="built")
    family.until(lambda: family.texts(".score") == ["1", "2"])
    family.ready("#undo")
    family.run(_TAP_UNDO_AFTER_NEWS)
    family.ready("#undo", first)
    family.tap("#undo")
    family.reads("that tap changed nothing", second)
    assert family.game.view.scores == (1, 0)

    family.ready("#redo")
    family.wifi(False)
    family.tap("#redo")
    family.reads("No answer from the laptop")
    family.wifi(True)
    family.until(lambda: "No contact" not in family.texts("body")[0])
    family.tap("#redo")
    family.reads("Received: Redo")
    assert family.game.view.scores == (1, 2)

    family.choose("Out of cards")
    family.choose("Yes")
    family.reads("Round 2 of 2", first)
    family.choose("It fell from a bump")
    family.reads("Winner: Łukasz", second)
    family.choose("Rematch")
    family.reads("Round 1 of 2", first)


def test_two_phones_settle_who_claimed_and_a_tie(family):
    family.play(HANDS_UP, ("Zoë", "Łukasz"), power=False)
    Client(family.app.phones.link.open(Role.CAMERA)).ask("frame", jpeg())
    first, second = family.scan(Role.SCOREBOARD), family.scan(Role.SCOREBOARD)
    family.choose("Claim!")
    family.choose("False alarm")
    family.reads("That was me", first)
    family.tap("#players li:nth-child(1) button")
    family.until(lambda: family.game.view.game.locked_out == {0} and not family.texts(".asked"))

    family.ready("#players li:nth-child(2) button", second)
    family.tap("#players li:nth-child(2) button")
    family.reads("Was the last claim Łukasz's?")
    assert family.game.view.game.locked_out == {0}
    family.choose("Yes, move it")
    family.until(lambda: family.game.view.game.log.last.claim.seat == 1)

    for seat in range(2):
        family.game.act("set-total", seat=seat, total=3)
    family.until(lambda: family.texts(".score") == ["3", "3"])
    for label in ("More", "End the game?", "Yes"):
        family.choose(label)
    family.reads("A tie! Zoë", first)
    family.choose("OK")
    family.reads("A tie! Łukasz", second)
    family.choose("+")
    family.choose("OK")
    family.reads("Winner: Łukasz", first)


def test_a_hint_reaches_only_the_players_own_phone(family):
    family.app.camera = camera = ScriptedCamera()
    family.play(HANDS_UP, ("Zoë", "Łukasz"), power=False, helps={"Zoë": Help(phone_hints=True)})
    while len(family.game.view.open_cards) < len(CARDS) and camera.t < 5:
        camera.t += 0.25
        family.app.step()
    other, own = family.scan(Role.SCOREBOARD), family.scan(Role.SCOREBOARD)
    family.choose("Hints on this phone")
    family.choose("This is Zoë's phone")
    family.reads("Only for Zoë", own)
    family.tap("#own-button")
    family.reads("Start with this")
    family.until(lambda: family.run("return [...document.images].filter((i) => i.naturalWidth).length") == 1)
    assert not family.run(_OUT_OF_SIGHT)
    picture = family.run("return document.images[0].getAttribute('src')")

    family.game.act("set-total", seat=1, total=7)  # once this shows, the other page has had all the news
    family.browser.switch_to.window(other)
    family.until(lambda: family.texts(".score") == ["0", "7"])
    sent = family.run("return fetch(`state?page=${sessionStorage.page}`).then((answer) => answer.text())")
    assert (
        picture not in sent
        and "own" not in json.loads(sent)
        and not family.run("return document.images.length")
    )
    assert "Start with this" not in "".join([*family.texts("body"), *family.app.canvas.texts])
    assert family.game.view.private_hints[0].pictures


def test_the_scoreboard_fits_a_small_phone_and_a_television_in_dutch(family):
    family.app.toggle_language()
    family.play(TOWER, tuple(f"Oma Wilhelmina van der Berg {number}" for number in range(6)), camera=False)
    family.scan(Role.SCOREBOARD)
    family.tap("#choices button:first-child")
    family.until(lambda: family.texts(".score")[0] == "1")
    family.until(lambda: len(family.texts("#choices button")) == 4)
    assert family.run("return [document.documentElement.lang, document.title.split(' ')[0]]") == [
        "nl",
        "Scorebord",
    ]
    for size in ((360, 560), (640, 320), (768, 1024), (1920, 1080)):
        browser.resize(family.browser, *size)
        family.until(
            lambda size=size: family.run("return innerWidth") == size[0] and not family.run(_OUT_OF_SIGHT)
        )
    family.app.toggle_language()
    family.reads("Undo")
    family.wifi(False)
    family.reads("No contact with the laptop")
    family.wifi(True)
    family.app.pop()
    family.reads("Waiting for a game")
