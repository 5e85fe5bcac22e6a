import re

import pytest
from django.test import Client

from tests.support.browsers import Browser, path_of


@pytest.mark.parametrize("address", ["/", "/games/active/"])
def test_being_played_links_only_to_games_that_the_visitor_may_open(ann, bob, address):
    cat = Browser("Cat")
    private, watchable, own = ann.create(), ann.create("nim", watchable=True), cat.join(ann.create())
    for game in (private, watchable):
        bob.join(game)
    for visitor, expected in ((Client(), [watchable]), (cat, [watchable, own])):
        rows = re.findall(r'<li id="active-.*?</li>', visitor.get(address).text, re.DOTALL)
        links = re.findall(r'href="([^"]*)"', "".join(rows))
        assert len(rows) == 3
        assert sorted(links) == sorted(map(path_of, expected))
        assert {visitor.get(link).status_code for link in links} == {200}
