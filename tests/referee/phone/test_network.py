"""Where the server listens, and its certificate."""

import contextlib
import datetime
import os
import socket
import ssl

import ifaddr
import pytest

from referee.phone import certificate, network
from referee.phone.certificate import certificate_path, tls_context
from referee.phone.network import Listen, listen_at, local_address, local_addresses, parse_listen
from referee.phone.phones import Phones
from referee.phone.role import Role
from rules.errors import InputError
from tests.referee.phone.client import LOOPBACK, Client


def adapters(monkeypatch, named):
    found = [ifaddr.Adapter(name, name, [ifaddr.IP(ip, 24, name)]) for name, ip in named.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)


def test_the_home_network_comes_before_virtual_ones(monkeypatch):
    named = {
        "lo": "127.0.0.1",
        "docker0": "172.17.0.1",
        "VirtualBox Host-Only Ethernet Adapter": "192.168.56.1",
        "Bluetooth": "169.254.3.4",
        "en5": ("fe80::1", 0, 0),
        "utun3": "100.100.1.1",
        "Intel(R) Wi-Fi 6": "10.0.0.7",
    }
    adapters(monkeypatch, named)
    assert local_addresses() == ["10.0.0.7", "192.168.56.1", "172.17.0.1", "100.100.1.1"]


def test_a_public_address_is_never_taken_unasked(monkeypatch):
    adapters(monkeypatch, {"lo": "127.0.0.1", "eth0": "203.0.113.5"})
    with pytest.raises(InputError, match="no home network"):
        local_address()


@pytest.mark.parametrize("text", ["127.0.0.1:0", "laptop.local:8443", "[::1]:65535", ":80"])
def test_listen_reads_back_as_it_was_given(text):
    assert str(parse_listen(f" {text} ")) == text


@pytest.mark.parametrize(
    "text", ["8443", "laptop", "laptop:65536", "laptop:-1", "::1:80", "https://a:1", "a b:1"]
)
def test_a_bad_listen_is_refused_with_an_example(text):
    with pytest.raises(InputError, match="HOST:PORT, as in"):
        parse_listen(text)


def test_a_port_in_use_is_named_if_it_was_asked_for_and_else_avoided(monkeypatch):
    with socket.create_server(LOOPBACK) as other:
        taken = Listen(*other.getsockname())
        with pytest.raises(InputError, match=f"cannot listen on {taken}: "):
            listen_at(taken)
        monkeypatch.setattr("referee.phone.phones.USUAL_PORT", taken.port)
        monkeypatch.setattr(network, "_LOCAL", [network.ipaddress.ip_network("127.0.0.1/32")])
        with contextlib.closing(Phones()) as phones:
            client = Client(phones.open(Role.CAMERA))
            assert client.at[1] != taken.port and client.ask("/") == 404


def test_the_certificate_fits_the_address_and_is_kept_between_runs():
    tls_context("127.0.0.1")
    trusting = ssl.create_default_context(cafile=certificate_path())
    with contextlib.closing(Phones(LOOPBACK)) as phones:
        assert Client(phones.open(Role.CAMERA), trusting).ask("/") == 404


def test_going_back_to_an_earlier_network_needs_no_new_certificate():
    kept = []
    for host in ("192.168.1.2", "laptop.local", "192.168.1.2"):
        tls_context(host)
        kept.append(certificate_path().read_bytes())
    assert kept[0] != kept[1] == kept[2]


@pytest.mark.skipif(os.name == "nt", reason="Windows has access lists instead of modes")
def test_the_key_is_its_owners_alone_and_is_replaced_if_it_was_not():
    tls_context("127.0.0.1")
    path = certificate_path()
    exposed = path.read_bytes()
    assert (path.stat().st_mode & 0o777, path.parent.stat().st_mode & 0o777) == (0o600, 0o700)
    path.chmod(0o644)
    tls_context("127.0.0.1")
    assert path.stat().st_mode & 0o777 == 0o600 and path.read_bytes() != exposed


@pytest.mark.parametrize("length", [0, 200, -100])
def test_a_damaged_certificate_is_replaced(length):
    tls_context("127.0.0.1")
    certificate_path().write_bytes(certificate_path().read_bytes()[:length])
    tls_context("127.0.0.1")
    ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(certificate_path())


def test_an_old_certificate_is_replaced(monkeypatch):
    tls_context("127.0.0.1")
    old, next_year = certificate_path().read_bytes(), certificate._now() + datetime.timedelta(days=364)
    monkeypatch.setattr(certificate, "_now", lambda: next_year)
    tls_context("127.0.0.1")
    assert certificate_path().read_bytes() != old


def test_a_folder_that_cannot_be_written_costs_only_the_keeping(home):
    home.touch()
    with contextlib.closing(Phones(LOOPBACK)) as phones:
        assert Client(phones.open(Role.CAMERA)).ask("/") == 404
