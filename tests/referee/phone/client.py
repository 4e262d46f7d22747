"""A phone with no browser."""

import http.client
import json
import socket
import ssl
from urllib.parse import urlsplit

import numpy as np

from referee.phone.network import Listen
from vision.pictures import encode_jpeg

LOOPBACK = Listen("127.0.0.1", 0)
_ANY_CERTIFICATE = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
_ANY_CERTIFICATE.check_hostname, _ANY_CERTIFICATE.verify_mode = False, ssl.CERT_NONE


def jpeg(shade=100, size=(320, 240)):
    return encode_jpeg(np.full((*size[::-1], 3), shade, np.uint8))


class Client:
    """Keeps one connection, and makes a new one when the server has closed it."""

    def __init__(self, address, tls=_ANY_CERTIFICATE, device="127.0.0.1"):
        parts = urlsplit(address)
        self.at, self.path = (parts.hostname, parts.port), parts.path
        self.connection = http.client.HTTPSConnection(
            *self.at, context=tls, timeout=30, source_address=(device, 0)
        )
        self.headers, self.body = {}, b""

    def ask(self, name="", body=None, method=None, **headers):
        """Gives the status. A name that starts with a slash goes without the secret."""
        path = name if name.startswith("/") else self.path + name
        self.connection.request(method or ("GET" if body is None else "POST"), path, body, headers)
        return self.answer()

    def begin_upload(self, name, length, start=b""):
        self.connection.putrequest("POST", self.path + name)
        self.connection.putheader("Content-Length", length)
        self.connection.endheaders(start)

    def answer(self):
        answer = self.connection.getresponse()
        self.headers, self.body = answer.headers, answer.read()
        return answer.status

    def read(self, name):
        assert self.ask(name) == 200
        return json.loads(self.body)

    def begin_press(self, token, **more):
        """The answer comes once the game has had a turn."""
        self.connection.request("POST", self.path + "press", json.dumps({"token": token, **more}))

    def press(self, token, **more):
        self.begin_press(token, **more)
        return self.answer()

    def plain_socket(self):
        return socket.create_connection(self.at, timeout=30)
