"""Reading an action from a form or from JSON. `tests/browser/test_new_action.py` adds an action."""

import pytest

from lobby.actions.dispatch import read_action, read_form
from lobby.rules import Refusal


def test_a_form_may_hold_numbers_as_text_and_the_fields_of_other_actions():
    form = {"csrfmiddlewaretoken": "x", "offer": "7", "text": "Hello"}
    assert read_form(form | {"action": "accept"}) == read_action({"action": "accept", "offer": 7})
    assert read_form(form | {"action": "resign"}) == read_action({"action": "resign"})


@pytest.mark.parametrize(
    "form", [{}, {"action": "fly"}, {"action": ["resign"]}, {"action": "accept", "offer": "seven"}]
)
def test_a_form_that_holds_no_action_is_a_bad_request(form):
    with pytest.raises(Refusal) as raised:
        read_form(form)
    assert raised.value.code == "bad_request"


@pytest.mark.parametrize("sent", [{"action": "accept", "offer": "7"}, {"action": "resign", "offer": 7}])
def test_json_must_have_exactly_the_declared_fields(sent):
    with pytest.raises(Refusal) as raised:
        read_action(sent)
    assert raised.value.code == "bad_request"
