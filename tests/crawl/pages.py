"""A response as a browser without JavaScript sees it: its links, and what its forms would send."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from urllib.parse import urldefrag, urljoin, urlsplit

import lxml.html

from lobby.models import ID_LENGTH

ORIGIN = "http://testserver"
#: What the crawl types after every name and message. Unescaped, it makes an element or an attribute `zz`.
MARKUP = "\"' zz <zz>"
PASSWORD = "only for the crawl"
ANSWERS_BY_TYPE = {"password": PASSWORD, "email": "typed@example.org", "number": "1", "search": f"a{MARKUP}"}

_parser = lxml.html.HTMLParser(encoding="utf-8")
_LIVE = "[not(ancestor::template)]"
_INERT = "@disabled or ancestor::fieldset[@disabled] or ancestor-or-self::*[@inert]"
_LINKS = lxml.etree.XPath(f"//a[@href]{_LIVE}")
_RESOURCES = lxml.etree.XPath("//link/@href | //@src | //meta[@property='og:image']/@content")
_FIELDS = lxml.etree.XPath(f"(//input | //select | //textarea | //button){_LIVE}[not({_INERT})]")
_SURROUND = lxml.etree.XPath("/html/body/header//* | /html/body/footer//*")


@dataclass(frozen=True)
class Link:
    url: str
    #: Whether the link is in the header or the footer, which every page has.
    is_furniture: bool = False
    #: Whether the browser loads the link's target with the page, as it does an image.
    is_resource: bool = False


@dataclass(frozen=True)
class Submission:
    """One press of a form's button."""

    method: str
    url: str
    #: The button's name and value, if the button has a name.
    button: tuple
    form: "Form"
    is_furniture: bool


class Form:
    def __init__(self, fields):
        self.fields = [it for it in fields if it.get("name") and _type(it) not in {"file", "button", "reset"}]
        self.hidden = [(it.get("name"), it.get("value", "")) for it in self.fields if _type(it) == "hidden"]
        #: The values that each menu and each group of radio buttons offers.
        self.choices = {}
        for field in self.fields:
            if field.tag == "select" and not field.multiple:
                self.choices[field.name] = field.value_options
            elif _type(field) == "radio":
                self.choices.setdefault(field.name, []).append(field.get("value", "on"))
        types = {_type(it) for it in self.fields}
        self.takes_input = bool(types - {"hidden"})
        #: How many fillings it takes to try every choice, and the checkboxes both ways.
        self.fillings = max([2 * ("checkbox" in types), *map(len, self.choices.values())])

    def filled(self, answers, filling=None):
        """Return the fields as they are drawn or, for a numbered filling, with that choice in every menu."""
        data = []
        if filling is not None:
            data += [(name, it[filling % len(it)]) for name, it in self.choices.items() if it]
        for field in self.fields:
            name, kind = field.get("name"), _type(field)
            if name in self.choices and filling is not None:
                continue
            if kind in {"radio", "checkbox"}:
                if field.checked if filling is None else filling > 0:
                    data.append((name, field.get("value", "on")))
            elif kind == "select":
                data += [(name, it) for it in (field.value if field.multiple else [field.value or ""])]
            elif kind == "hidden" or (field.value or "").strip():
                data.append((name, field.value or ""))
            else:
                data.append((name, answers.get(name, _answer(field))))
        return data


class Page:
    def __init__(self, url, response):
        self.url, self.response, self.status = url, response, response.status_code
        self.content_type = response.get("Content-Type", "").partition(";")[0]
        self.body = b"".join(response) if response.streaming else response.content
        self.redirect = local_url(response["Location"], url) if "Location" in response else None

    @cached_property
    def text(self):
        return self.body.decode(errors="replace")

    @cached_property
    def tree(self):
        """Return the parsed document, which is empty unless the response is HTML or SVG."""
        is_markup = self.content_type in {"text/html", "image/svg+xml"} and self.body.strip()
        return lxml.html.document_fromstring(self.body if is_markup else b"<html>", _parser)

    @cached_property
    def links(self):
        found = [Link(self._local(it.get("href")), it in self._furniture) for it in _LINKS(self.tree)]
        found += [Link(self._local(it), is_resource=True) for it in _RESOURCES(self.tree)]
        return [link for link in dict.fromkeys(found) if link.url]

    @cached_property
    def submissions(self):
        """Return a submission for each button. A field belongs to the form that it names, or is inside."""
        by_id = {form.get("id"): form for form in self.tree.forms if form.get("id")}
        members = {}
        for field in _FIELDS(self.tree):
            named = field.get("form")
            owner = by_id.get(named) if named else next(field.iterancestors("form"), None)
            if owner is not None:
                members.setdefault(owner, []).append(field)
        return [it for element, fields in members.items() for it in self._submissions(element, fields)]

    def _submissions(self, element, fields):
        form = Form([it for it in fields if _type(it) != "submit"])
        # Buttons that differ only in their data, such as the cells of a board, count as one.
        buttons = {
            (it.get("name"), word_in(it.get("value")), it.get("formaction")): it
            for it in reversed(fields)
            if _type(it) == "submit" and it.get("aria-disabled") != "true"
        }
        for button in reversed(buttons.values()):
            method = button.get("formmethod", element.method).upper()
            url = self._local(button.get("formaction") or element.get("action") or self.url)
            pressed = ((button.get("name"), button.get("value", "")),) if button.get("name") else ()
            if url and method != "DIALOG":
                yield Submission(method, url, pressed, form, element in self._furniture)

    @cached_property
    def _furniture(self):
        return set(_SURROUND(self.tree))

    def _local(self, reference):
        return None if reference.startswith("#") else local_url(reference, self.url)


@lru_cache(maxsize=1024)
def local_url(reference, base="/"):
    """Return the path and query that a reference leads to, or None if it leaves the site."""
    url = urldefrag(urljoin(ORIGIN + base, reference)).url
    return url.removeprefix(ORIGIN) if urlsplit(url)[:2] == urlsplit(ORIGIN)[:2] else None


def word_in(value):
    """Return a value that is a word, such as an action or a format, and None for data, such as a move."""
    text = str(value)
    return text if re.fullmatch("[a-z_-]+", text) and len(text) != ID_LENGTH else None


def _type(field):
    return field.get("type") or {"button": "submit", "input": "text"}.get(field.tag, field.tag)


def _answer(field):
    if _type(field) in {"text", "textarea"}:
        return f"Typed{MARKUP}"
    is_optional_number = _type(field) == "number" and field.get("required") is None
    return "" if is_optional_number else ANSWERS_BY_TYPE.get(_type(field), "")
