"""The tokens in the links of mails. Each is bound to one account and one address."""

from typing import Any

from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.core import signing

from lobby.core.text import parse_whole_number
from lobby.models import MailSettings

CONFIRM = "lobby.mail.confirm"
STOP = "lobby.mail.stop"


class ResetTokenGenerator(PasswordResetTokenGenerator):
    """Makes password reset tokens that also stop working when the account's address changes."""

    key_salt = "lobby.mail.reset"

    def _make_hash_value(self, user: Any, timestamp: int) -> str:
        address = MailSettings.objects.filter(user=user).values_list("address", flat=True).first()
        return f"{super()._make_hash_value(user, timestamp)}{address}"


reset_tokens = ResetTokenGenerator()


def make(salt: str, recipient: MailSettings, address: str) -> str:
    """Return a token for this recipient and address.

    The address is signed but left out of the token, since proxies log URLs.
    """
    return _signer(salt, address).sign(str(recipient.pk))


def recipient_of(token: str, salt: str, fields: tuple[str, ...]) -> tuple[MailSettings, str] | None:
    """Return the recipient and the address that a token was made for.

    Return None if the token is invalid, or if none of the recipient's `fields` still holds that address.
    """
    pk = parse_whole_number(token.partition(":")[0])
    if recipient := pk and MailSettings.objects.filter(pk=pk).first():
        for address in filter(None, (getattr(recipient, field) for field in fields)):
            try:
                _signer(salt, address).unsign(token)
            except signing.BadSignature:
                continue
            return recipient, address
    return None


def _signer(salt: str, address: str) -> signing.Signer:
    return signing.Signer(salt=f"{salt} {address}")
