"""The site's VAPID key (RFC 8292). Browsers bind their subscriptions to it, so it must not change."""

import logging
import os
import tempfile
from base64 import urlsafe_b64decode, urlsafe_b64encode
from functools import cache
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import (
    Encoding,
    NoEncryption,
    PrivateFormat,
    PublicFormat,
    load_pem_private_key,
)
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.utils.crypto import salted_hmac

logger = logging.getLogger(__name__)


def private_key() -> ec.EllipticCurvePrivateKey:
    """Return the key in PARLOUR_PUSH_KEY_FILE. The file is written on first use if its folder exists.

    A new key is derived from SECRET_KEY, so processes agree on it even without a shared folder. The file
    keeps the key through a change of SECRET_KEY.
    """
    return _load(getattr(settings, "PARLOUR_PUSH_KEY_FILE", None), settings.SECRET_KEY)


def public_key() -> str:
    """Return the public key in unpadded URL-safe Base64, as `PushManager.subscribe` takes it."""
    point = private_key().public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    return urlsafe_b64encode(point).rstrip(b"=").decode()


def are_valid(p256dh: str, auth: str) -> bool:
    """Return whether a browser's keys are a point on the curve and a secret of 16 bytes, as RFC 8291 asks."""
    try:
        point, secret = (urlsafe_b64decode(f"{key}==") for key in (p256dh, auth))
        ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point)
    except ValueError:
        return False
    return (len(point), len(secret)) == (65, 16)


@cache
def _load(path: str | Path | None, secret_key: str) -> ec.EllipticCurvePrivateKey:
    file = Path(path) if path else None
    if file and file.exists():
        return _read(file)
    digest = salted_hmac("lobby.contrib.push", "vapid", secret_key, algorithm="sha256").digest()
    # 255 bits are always below the order of the curve.
    key = ec.derive_private_key((int.from_bytes(digest) >> 1) + 1, ec.SECP256R1())
    if file and file.parent.is_dir():
        try:
            _write(file, key)
        except OSError as error:
            logger.warning("The push key was not saved, so it lasts only as long as SECRET_KEY: %s", error)
    return key


def _write(file: Path, key: ec.EllipticCurvePrivateKey) -> None:
    """Write the key to a temporary file and rename that, so that no other process reads half of it."""
    with tempfile.NamedTemporaryFile(dir=file.parent, prefix=".", delete=False) as draft:
        draft.write(key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()))
        draft.flush()
        os.fsync(draft.fileno())
    Path(draft.name).replace(file)


def _read(file: Path) -> ec.EllipticCurvePrivateKey:
    try:
        key = load_pem_private_key(file.read_bytes(), password=None)
    except (TypeError, ValueError):
        key = None
    if not (isinstance(key, ec.EllipticCurvePrivateKey) and isinstance(key.curve, ec.SECP256R1)):
        raise ImproperlyConfigured(f"{file} is not a P-256 private key in PEM. Restore it from a backup.")
    return key
