"""A secret in an address, wherever it stands."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from referee.sources.addresses import harmless, masked, shown

SECRETS = st.text("QZ@/:?&=#%;", min_size=1, max_size=8).map(lambda text: f"Q{text}Z")
PLACES = st.sampled_from(
    [
        "rtsp://me:{}@10.0.0.7:554/live",
        "rtsp://me:{}@phone/live",
        "me:{}@10.0.0.7",
        "http://10.0.0.7/video?k={}&size=2",
        "http://phone:8080/video?size=2&{}",
        "http://me:pw@phone/video?channel={}",
        "http://phone/live/{}/video",
        "http://phone#{}",
    ]
)


@given(PLACES, SECRETS)
def test_no_letter_of_a_secret_is_shown_or_stored_at_any_moment_of_typing(place, secret):
    address = place.format(secret)
    typed = [masked(address[:length]) for length in range(len(address) + 1)]
    assert not {"Q", "Z"} & set("".join([shown(address), harmless(address) or "", *typed]))
    assert list(map(len, typed)) == list(range(len(address) + 1))


@pytest.mark.parametrize("address", ["192.168.1.5:8080", "Http://pixel.local:4747/"])
def test_a_host_and_its_port_are_shown_while_they_are_typed(address):
    assert all(masked(address[:length]) == address[:length] for length in range(len(address) + 1))


def test_what_is_harmless_is_shown_between_the_dots():
    assert masked("http://me:pw@phone:81/video?k=pw&size=2") == "http://•••••@phone:81/video?••••&size=2"


def test_a_long_run_of_known_words_is_no_burden():
    assert harmless(f"http://phone/{'streams' * 5}!{'/videostreams' * 5000}") == "http://phone/"
