"""Bytes into text."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from calibration.files import DamagedError, decode_text

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]


@pytest.mark.parametrize("encoding", ENCODINGS)
@given(st.text("abcdeéëèïöüçñßøÉ’€ ", max_size=12), st.sampled_from(["\n", "\r\n", "\r"]))  # noqa: RUF001
def test_the_documented_encodings_read_with_any_line_ending(encoding, name, ending):
    text = f'{{"version": 1,\n"players": ["Zoë", "{name}"]}}\n'
    assert decode_text(text.replace("\n", ending).encode(encoding), "a") == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_one_accent_at_the_end_of_a_long_file_counts(encoding):
    text = '{"claim": ["camera:red"]}\n' * 20_000 + '{"claim": ["camera:rosé"]}\n'
    assert decode_text(text.encode(encoding), "a") == text


def test_files_that_were_joined_read_as_one():
    assert decode_text("é\n".encode("utf-8-sig") * 2 + b"\x1a", "a") == "é\né\n"
    assert decode_text(b"{}\r\n\x1a", "a") == "{}\n"


def test_utf_16_without_a_mark_may_begin_in_any_script():
    text = "Колода, май\npath,x,y,kind,colour,count\n"
    assert decode_text(text.encode("utf-16-le"), "a") == text


@pytest.mark.parametrize("data", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", bytes(500), b"\xff\xfea"])
def test_what_is_no_text_is_refused(data):
    with pytest.raises(DamagedError, match="a: is not a text file"):
        decode_text(data, "a")
