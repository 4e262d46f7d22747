import json
from dataclasses import dataclass

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.errors import InputError
from rules.history import History


class Words(tuple):
    def after(self, event):
        return Words((*self, event))


EMPTY = History(Words())


@given(st.lists(st.tuples(st.sampled_from(["add", "replace", "undo", "redo"]), st.integers(0, 99))))
def test_it_behaves_like_a_stack_of_snapshots_also_after_saving(moves):
    history, past, future = EMPTY, [()], []
    for move, value in moves:
        if move == "add":
            history, past, future = history.add(value), [*past, (*past[-1], value)], []
        elif move == "replace" and past[-1]:
            events = list(past[-1])
            events[value % len(events)] = value
            history, past, future = history.replace(value % len(events), value), [*past, tuple(events)], []
        elif move == "undo":
            history = history.undo()
            future += [past.pop()] if len(past) > 1 else []
        elif move == "redo":
            history = history.redo()
            past += [future.pop()] if future else []
        history = EMPTY.with_saved(json.loads(json.dumps(history.to_json(str))), int)
        assert history.events == history.state == past[-1]
        assert (history.to_undo is not None, history.to_redo is not None) == (len(past) > 1, bool(future))


def test_a_joined_step_is_undone_and_redone_with_the_one_before_it():
    history = EMPTY.add("a").add("b").replace(0, "c", joined=True)
    history = EMPTY.with_saved(history.to_json(str), str)
    assert (history.to_undo.event, history.undo().events, history.undo().redo().events) == (
        "b",
        ("a",),
        ("c", "b"),
    )


def test_only_an_existing_event_can_be_replaced():
    assert EMPTY.add("a").add("b").replace(-1, "c").events == ("a", "c")
    with pytest.raises(IndexError):
        EMPTY.add("a").replace(1, "b")


@pytest.mark.parametrize(
    "value", [None, {"steps": []}, {"steps": [], "done": 1}, {"steps": [[1, "a"]], "done": 1}]
)
def test_a_damaged_history_is_refused(value):
    with pytest.raises(InputError):
        EMPTY.with_saved(value, str)


@dataclass(frozen=True)
class Sequence:
    events: tuple = ()

    def after(self, event):
        return Sequence((*self.events, event))


@given(st.lists(st.sampled_from(["add", "seen", "undo", "redo", "save"]), max_size=30))
def test_what_was_only_seen_stands_through_any_undo_and_redo(moves):
    """The model is a list in order of time, in which an undone event keeps its place."""
    history, model = History(Sequence()), []
    for number, move in enumerate(moves):
        own = [step for step in model if step["own"]]
        if move == "add":
            history, model = history.add(number), [step for step in model if step["done"]]
        elif move == "seen":
            history = history.add_seen(number)
        elif move == "save":
            history = History(Sequence()).with_saved(history.to_json(int), int)
        else:
            history = history.undo() if move == "undo" else history.redo()
            for step in (
                [s for s in own if s["done"]][-1:]
                if move == "undo"
                else [s for s in own if not s["done"]][:1]
            ):
                step["done"] = move == "redo"
        model += [{"event": number, "own": move == "add", "done": True}] if move in ("add", "seen") else []
        assert history.state.events == history.events == tuple(s["event"] for s in model if s["done"])
