import cv2
import numpy as np
import pytest

from models.synthetic import room_faults
from tests.referee.tabletop import CARDS, table
from vision.steady.steadier import Steadier
from vision.steady.trouble import Trouble


def watched(spoil, seconds=3, picture=lambda t: table()):
    steadier = Steadier()
    pictures = [steadier.see(t, spoil(t, picture(t))) for t in np.arange(0, seconds, 0.1).tolist()]
    return steadier, pictures


@pytest.mark.parametrize("fault", ["shadow", "flicker", "tremble", "grain"])
def test_a_fault_is_no_movement_but_a_card_that_leaves_is(fault):
    spoil = room_faults.room(np.random.default_rng(1), [fault])
    steadier, pictures = watched(spoil, picture=lambda t: table(CARDS if t < 2.85 else CARDS[1:]))
    *still, last = (picture.moving.mean() for picture in pictures)
    assert np.median(still) < 0.001 < 0.004 < last
    assert steadier.trouble is None


def test_green_and_blurred_frames_are_not_used():
    def spoil(t, frame):
        if t < 0.45:
            return np.full_like(frame, (0, 135, 0))
        return cv2.GaussianBlur(frame, (0, 0), 6) if t > 0.95 else frame

    _, pictures = watched(spoil, seconds=1.5)
    assert [picture and picture.usable for picture in pictures] == [None] * 5 + [True] * 5 + [False] * 5


def striped(frame):
    frame = frame.copy()
    frame[len(frame) // 2 :] = (np.arange(frame.shape[1]) // 70 % 3 * 80 + 40)[:, None]
    return frame


def test_every_smear_of_a_stream_is_skipped():
    _, pictures = watched(lambda t, frame: striped(frame) if t % 3.5 > 2.05 else frame, seconds=10.5)
    skipped = [index % 35 for index, picture in enumerate(pictures) if picture is None and index % 35]
    assert skipped == [*range(21, 35)] * 3


@pytest.mark.parametrize(("laid_at", "used_from"), [(0, 0), (0.5, 37)])
def test_a_striped_tablecloth_is_no_smear(laid_at, used_from):
    steadier, pictures = watched(lambda t, frame: striped(frame) if t >= laid_at else frame, seconds=6)
    assert None not in pictures[used_from:]
    assert steadier.trouble is None


@pytest.mark.parametrize(
    ("trouble", "spoil"),
    [
        (Trouble.BLANK, lambda t, frame: np.zeros_like(frame)),
        (Trouble.DARK, lambda t, frame: frame // 14),
        (Trouble.FLICKER, room_faults.flicker(np.random.default_rng(0), depth=0.8)),
        (
            Trouble.SHAKE,
            lambda t, frame: np.roll(
                frame, np.random.default_rng(int(t * 10)).integers(-150, 150, 2), (0, 1)
            ),
        ),
        (Trouble.BLUR, lambda t, frame: cv2.GaussianBlur(frame, (0, 0), 6) if t > 0.5 else frame),
    ],
)
def test_what_cannot_be_removed_is_named(trouble, spoil):
    assert watched(spoil)[0].trouble is trouble


def test_grain_that_crawls_is_no_moving_camera():
    sheet = cv2.resize(np.random.default_rng(3).normal(0, 20, (500, 800)), None, fx=2, fy=2)[..., None]

    def spoil(t, frame):
        grain = np.roll(sheet, round(t * 80), axis=1)[: frame.shape[0], : frame.shape[1]]
        return np.clip(frame * 0.4 + grain, 0, 255).astype(np.uint8)

    _, pictures = watched(spoil, 2, lambda t: table(CARDS[:3]))
    assert sum(abs(picture.shift[0, 2]) for picture in pictures if picture.shift is not None) < 4


def test_a_patterned_sleeve_that_pauses_is_no_moving_camera():
    cloth = np.random.default_rng(0).integers(0, 2, (14, 38, 1), np.uint8).repeat(3, axis=2) * 255
    sleeve = cv2.resize(cloth, None, fx=24, fy=24, interpolation=cv2.INTER_NEAREST)

    def spoil(t, frame):
        """It comes in over the cards, waits, and then slides down."""
        length, top = min(round(max(t - 0.3, 0) * 1200), 900), 150 + round(max(t - 1.8, 0) * 150)
        frame = frame.copy()
        frame[top : top + len(sleeve), :length] = sleeve[:, 900 - length : 900]
        return frame

    _, pictures = watched(spoil, 2.5)
    assert [picture.t for picture in pictures if picture.shift is not None] == []
