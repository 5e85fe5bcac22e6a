"""Every string that the code marks has a sound translation in every language."""

import re
import shutil

import pytest
from babel.messages.pofile import read_po

from tests.support import catalogues, needs
from tests.support.api import Caller

PLACEHOLDER = re.compile(r"%\(\w+\)s|%[ds%]|</?(?:b|bdi|a|kbd)\b")
each_language = pytest.mark.parametrize("language", catalogues.LANGUAGES)


@pytest.fixture(scope="module")
def current(tmp_path_factory):
    """Return a copy of the apps, with catalogues that list the strings of today's code."""
    needs.program("xgettext")
    copy = tmp_path_factory.mktemp("strings")
    for folder in [*catalogues.APPS, "templates"]:
        shutil.copytree(needs.ROOT / folder, copy / folder, ignore=shutil.ignore_patterns("__pycache__"))
    catalogues.extract(copy)
    return copy


def messages(root, language):
    for catalogue in catalogues.files(root, language):
        with catalogue.open("rb") as file:
            yield from (message for message in read_po(file) if message.id)


def forms(text):
    return [text] if isinstance(text, str) else list(text)


@each_language
def test_no_string_is_untranslated(current, language):
    assert [it.id for it in messages(current, language) if it.fuzzy or not all(forms(it.string))] == []


@each_language
def test_a_translation_keeps_its_placeholders_and_markup(language):
    assert [
        text
        for it in messages(needs.ROOT, language)
        for text in forms(it.string)
        if set(PLACEHOLDER.findall(text)) != set(PLACEHOLDER.findall(forms(it.id)[-1]))
    ] == []


@pytest.mark.parametrize(
    ("accepted", "words"), [("ca-ES", "Batalla naval"), ("ja", "石取りゲーム"), ("cs,sk;q=0.8", "Piškvorky")]
)
def test_the_browser_chooses_the_language_until_the_switch_does(db, client, accepted, words):
    assert words in client.get("/", headers={"Accept-Language": accepted}).text
    client.post("/me/language/", {"language": "en"})
    assert words not in client.get("/", headers={"Accept-Language": accepted}).text


@pytest.mark.parametrize(("left", "words"), [(2, "drahokamy"), (5, "drahokamov")])
def test_slovak_has_its_plural_forms(db, client, left, words):
    url = client.post("/nim/", {"opponent": "computer", "preset": "custom", "piles": left}).url
    assert f"<b>{left}</b> {words}" in client.get(url, headers={"Accept-Language": "sk"}).text


def test_a_refusal_is_in_the_callers_language(db):
    response = Caller().post("games/none/join", **{"Accept-Language": "ca"})
    assert response.json() == {"code": "game_gone", "message": "Aquesta partida ja no existeix."}
