import pytest

from lobby.models import Sanction
from tests.support.api import Caller

from .pages import act


@pytest.mark.parametrize(
    ("trusted", "headers", "is_told"),
    [
        (0, {}, False),
        (0, {"X-Forwarded-For": "192.0.2.9"}, True),
        (0, {"Forwarded": "for=192.0.2.9"}, True),
        (1, {"X-Forwarded-For": "192.0.2.9", "X-Real-IP": "192.0.2.9"}, False),
        (1, {"X-Forwarded-For": "192.0.2.9, 198.51.100.1"}, True),
    ],
)
def test_the_admin_says_when_forwarding_headers_arrive_untrusted(staff, settings, trusted, headers, is_told):
    settings.PARLOUR_TRUSTED_PROXIES = trusted
    assert ("arrive untrusted" in staff().get("/admin/", headers=headers).text) == is_told


@pytest.mark.parametrize(("own", "theirs"), [("192.0.2.9", "192.0.2.9"), ("2001:db8::1", "2001:db8::2")])
def test_a_ban_that_covers_the_moderator_is_refused(staff, own, theirs):
    rude, moderator = Caller(address=theirs), staff()
    moderator.defaults["REMOTE_ADDR"] = own
    rude.create()
    assert "your own address" in act(moderator, "player", "ban_address", rude.id, lasts=3600).text
    assert not Sanction.objects.exists()
