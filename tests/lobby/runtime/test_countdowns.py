from datetime import timedelta

from asgiref.sync import async_to_sync

from lobby.extensions import Countdown
from lobby.extensions.topics import digest
from lobby.runtime.topics import Listener


class Page(list):
    async def send_json(self, frame):
        self.append(sorted(frame["parts"]))


def test_a_countdown_is_sent_again_only_when_its_moment_changes(clock):
    page, until = Page(), clock.now + timedelta(minutes=5)
    listener = Listener("event:1", page, "en", "")
    for moment, count in [(until, 1), (until, 1), (until, 2), (until + timedelta(seconds=7), 2)]:
        clock.advance(7)
        parts = {"clock": str(Countdown("Ends in", moment)), "count": str(count)}
        async_to_sync(listener.send)(parts, digest(parts))
    assert page == [["clock", "count"], ["count"], ["clock"]]
