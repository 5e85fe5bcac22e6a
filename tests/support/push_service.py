"""A push service on loopback. It checks signatures and decrypts from the RFCs, without pywebpush's code."""

import json
import os
import re
import sys
import threading
import time
from base64 import urlsafe_b64decode, urlsafe_b64encode
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.utils import encode_dss_signature
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

#: An answer to give in place of a status: it comes a byte at a time, and never ends.
SLOW = "slow"


def encode(raw):
    return urlsafe_b64encode(raw).rstrip(b"=").decode()


def decode(text):
    return urlsafe_b64decode(text + "==")


def point(raw):
    return ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), raw)


@dataclass
class Received:
    plaintext: bytes
    headers: object
    claims: dict

    @property
    def message(self):
        return json.loads(self.plaintext)


class Device:
    """A subscribed browser.

    `answers` holds the (status, headers) for its next pushes, after which each gets 201.
    """

    def __init__(self, endpoint, server_key):
        self.endpoint, self.server_key, self.received, self.answers = endpoint, server_key, [], []
        self._key, self._secret = ec.generate_private_key(ec.SECP256R1()), os.urandom(16)
        self._public = self._key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        keys = {"p256dh": encode(self._public), "auth": encode(self._secret)}
        self.json = {"endpoint": endpoint, "expirationTime": None, "keys": keys}

    @property
    def texts(self):
        return [push.message["body"] for push in self.received]

    def decrypt(self, body):
        """Decrypt a push by RFC 8291: one record of aes128gcm, whose key id is the sender's public key."""
        salt, record_size, sender, record = body[:16], int.from_bytes(body[16:20]), body[21:86], body[86:]
        assert body[20] == 65
        assert len(body) <= 4096
        assert len(record) < record_size
        shared = self._key.exchange(ec.ECDH(), point(sender))
        material = HKDF(SHA256(), 32, self._secret, b"WebPush: info\0" + self._public + sender).derive(shared)
        key = HKDF(SHA256(), 16, salt, b"Content-Encoding: aes128gcm\0").derive(material)
        nonce = HKDF(SHA256(), 12, salt, b"Content-Encoding: nonce\0").derive(material)
        padded = AESGCM(key).decrypt(nonce, record, None).rstrip(b"\0")
        assert padded.endswith(b"\2")
        return padded[:-1]

    def verify(self, authorization, origin):
        """Check a push's token by RFC 8292: for this origin, and signed by the subscription's key."""
        signed, signature, key = re.fullmatch(r"vapid t=(.+)\.([\w-]+), ?k=([\w-]+)", authorization).groups()
        assert key == self.server_key
        r, s = (int.from_bytes(half) for half in (decode(signature)[:32], decode(signature)[32:]))
        point(decode(key)).verify(encode_dss_signature(r, s), signed.encode(), ec.ECDSA(SHA256()))
        header, claims = (json.loads(decode(part)) for part in signed.split("."))
        assert header["alg"] == "ES256"
        assert claims["aud"] == origin
        assert time.time() < claims["exp"] <= time.time() + 24 * 3600
        assert claims["sub"].startswith(("mailto:", "https://"))
        return claims


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        device = self.server.devices[self.path]
        claims = device.verify(self.headers["Authorization"], self.server.origin)
        assert self.headers["Content-Encoding"] == "aes128gcm"
        assert self.headers["TTL"].isdigit()
        status, headers = device.answers.pop(0) if device.answers else (201, {})
        device.received.append(Received(device.decrypt(body), self.headers, claims))
        if status == SLOW:
            self.wfile.write(b"HTTP/1.1 201 Created\r\nX-Slow: ")
            while not self.server.stopping.wait(0.1):
                self.wfile.write(b"z")
            return
        self.send_response(status)
        for name, value in {"Content-Length": 0, **headers}.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *args):
        pass


class PushService(ThreadingHTTPServer):
    """A stand-in push service. A request that breaks a rule gets no answer, and fails the test at the end."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.devices, self.faults, self.stopping = {}, [], threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.stopping.set()
        self.shutdown()
        self.server_close()
        assert self.faults == []

    def handle_error(self, request, client_address):
        if not isinstance(error := sys.exception(), ConnectionError):
            self.faults.append(error)

    def subscribe(self, server_key):
        # The path has escapes, as Edge's endpoints do, and they must arrive as they are.
        path = f"/w/?token=a%2bb%2f{len(self.devices)}"
        self.devices[path] = Device(self.origin + path, server_key)
        return self.devices[path]
