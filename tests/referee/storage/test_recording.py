import errno
import io

import numpy as np
import pytest
from hypothesis import given

from referee.play.playback import play_back
from referee.sources import matroska
from referee.sources.frame import Frame
from referee.sources.video import video_frames
from referee.storage import recording
from referee.storage.inputs import Input, read_inputs
from referee.storage.recording import Recorder, Recordings
from rules.errors import InputError
from tests.fuzzing import damaged_bytes
from tests.referee.sources.test_live_source import eventually


class Echo:
    """A game whose events are what it was given."""

    def see(self, t, frame):
        return [{"t": t, "shape": frame.shape, "pixels": frame.tobytes()}]

    def lose_picture(self, t):
        return [{"t": t, "lost": True}]

    def handle(self, given):
        return [vars(given)]

    def finish(self, t):
        return [{"event": "end"}]


def noise(t, width=32):
    return Frame(t, np.random.default_rng(int(t * 100)).integers(0, 256, (24, width, 3), np.uint8))


def test_a_replay_gets_what_the_game_got(tmp_path):
    recorder, game, live = Recorder(tmp_path / "game.mp4"), Echo(), []
    key, click = Input(0.5, key="space"), Input(0.5, click=(1 / 3, 0.2))
    # An uneven rate, a frame that was shot before the keys but arrives after, a gap, another size.
    for step in [noise(1 / 30), noise(0.21), key, click, noise(0.48), 2.0, noise(7.7, width=48)]:
        if isinstance(step, Frame):
            frame = recorder.frame(step)
            live += game.see(frame.t, frame.image)
        elif isinstance(step, Input):
            live += game.handle(recorder.input(step))
        else:
            live += game.lose_picture(recorder.input(Input(step, action=recording.LOSE_PICTURE)).t)
    recorder.close()
    replayed = play_back(game, video_frames(tmp_path / "game.mkv"), read_inputs(tmp_path / "game.jsonl"))
    assert list(replayed) == [*live, {"event": "end"}]


def test_a_recording_is_readable_without_being_closed_and_when_cut_off(tmp_path):
    recorder = Recorder(tmp_path / "game")
    for t in (1, 2, 3):
        recorder.frame(noise(t))
    recorder.input(Input(4, key="1"))
    assert eventually(lambda: read_inputs(recorder.inputs_path)) == [Input(4, key="1")]
    (tmp_path / "cut.mkv").write_bytes(recorder.video_path.read_bytes()[:-9])
    assert [t for t, _ in video_frames(recorder.video_path)] == [1, 2, 3]
    assert [t for t, _ in video_frames(tmp_path / "cut.mkv")] == [1, 2]
    recorder.close()


@pytest.mark.parametrize("name", ["game.mkv", "game.jsonl", "game.recorded.deck"])
def test_an_earlier_recording_is_never_overwritten(tmp_path, name):
    (tmp_path / name).write_text("precious")
    with pytest.raises(InputError, match=name):
        Recorder(tmp_path / "game")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["precious"]


@pytest.mark.parametrize("name", ["game-2.jsonl", "game-2.recorded.deck"])
def test_a_rematch_steps_past_what_is_left_of_an_earlier_recording(tmp_path, name):
    (tmp_path / name).touch()
    recordings = Recordings(tmp_path / "game")
    recorders = [recordings.next(), recordings.next()]
    for recorder in recorders:
        recorder.close()
    assert [recorder.video_path.name for recorder in recorders] == ["game.mkv", "game-3.mkv"]


def test_a_full_disk_stops_the_recording_and_not_the_game(tmp_path, monkeypatch):
    class Full(io.BytesIO):
        def write(self, data):
            raise OSError(errno.ENOSPC, "No space left")

    monkeypatch.setattr(recording, "_create", lambda path: Full())
    recorder = Recorder(tmp_path / "game")
    recorder.frame(noise(1))
    assert "game.mkv: recording stopped: No space left" in eventually(lambda: recorder.problem)
    assert recorder.frame(noise(2)).t == 2
    recorder.close()


@given(damaged_bytes(matroska.cluster(1, b"one") + matroska.cluster(2, b"two")))
def test_damaged_frames_end_the_reading_quietly(data):
    assert all(t >= 0 and jpeg for t, jpeg in matroska.read_clusters(io.BytesIO(data)))
