"""The self-signed certificate, without which a browser gives a page no camera.

It is kept between runs, so that a phone warns only once. It can sign nothing else, and nobody installs it.
"""

import contextlib
import datetime
import ipaddress
import os
import ssl
import tempfile
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from calibration.files import home, read_limited, write_atomically
from rules.errors import InputError

_DAY = datetime.timedelta(days=1)
_LIFE = 365 * _DAY  # browsers refuse a much longer one
_MOST_HOSTS = 8
_MAX_BYTES = 100_000


def certificate_path() -> Path:
    """The file holds the private key too."""
    return home() / "phone" / "certificate.pem"


def tls_context(host: str) -> ssl.SSLContext:
    """Raises InputError if no folder at all can be written."""
    path, name = certificate_path(), _name(host)
    known = _valid_names(path)
    if name in known:
        with contextlib.suppress(OSError):
            return _load(path)
    pem = _create(list(dict.fromkeys([name, *known]))[:_MOST_HOSTS])
    with contextlib.suppress(InputError):
        write_atomically(path, pem, private=True)
        return _load(path)
    with tempfile.TemporaryDirectory() as folder:  # our folder is read-only, and ssl reads only files
        write_atomically(path := Path(folder, path.name), pem, private=True)
        return _load(path)


def _name(host: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ipaddress.ip_address(host))
    except ValueError:
        return x509.DNSName(host)


def _valid_names(path: Path) -> list[x509.GeneralName]:
    """None if the file is absent, damaged, about to expire, or was open to others."""
    with contextlib.suppress(InputError, OSError, ValueError, x509.ExtensionNotFound):
        kept, now = x509.load_pem_x509_certificate(read_limited(path, _MAX_BYTES)), _now()
        private = os.name == "nt" or not path.stat().st_mode & 0o077
        if private and kept.not_valid_before_utc < now < kept.not_valid_after_utc - _DAY:
            return list(kept.extensions.get_extension_for_class(x509.SubjectAlternativeName).value)
    return []


def _create(names: list[x509.GeneralName]) -> bytes:
    key = ec.generate_private_key(ec.SECP256R1())
    subject = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "Table Referee")])
    start = _now() - _DAY  # a phone's clock may be behind
    certificate = (
        x509.CertificateBuilder(subject, subject, key.public_key(), x509.random_serial_number())
        .not_valid_before(start)
        .not_valid_after(start + _LIFE)
        .add_extension(x509.SubjectAlternativeName(names), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return certificate.public_bytes(pem) + secret


def _load(path: Path) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(path, password=b"")  # or OpenSSL would ask in the terminal
    return context


def _now() -> datetime.datetime:
    return datetime.datetime.now(datetime.UTC)
