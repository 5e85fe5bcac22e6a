"""The rules that one response can break. Each function yields a sentence for each fault."""

import csv
import re
import traceback

from lxml import etree

_INJECTED = etree.XPath("//zz | //*[@zz]")
#: Matches a CSRF token, or a digest that commits to a secret without showing it.
_RANDOM = re.compile(rb"\b[0-9A-Za-z]{64}\b")


def server_errors(page):
    if page.status >= 500:
        cause = ""
        if page.response.exc_info:
            _class, error, trace = page.response.exc_info
            frame = traceback.extract_tb(trace)[-1]
            cause = f": {error!r} in {frame.filename}:{frame.lineno}"
        yield f"answers {page.status}{cause}"


def dead_ends(page):
    """Yield a fault if a page leads nowhere else. A refusal needs a link of its own, beside the header's."""
    if page.content_type == "text/html" and page.status < 500:
        ways = [it for it in page.links if not it.is_resource and it.url != page.url] + page.submissions
        if not any(page.status < 400 or not way.is_furniture for way in ways):
            yield f"has no way on ({page.status})"


def markup_from_users(page):
    if _INJECTED(page.tree):
        yield "turns a user's text into markup"
    if b"&amp;lt;zz" in page.body:
        yield "escapes a user's text twice"
    if page.content_type == "text/csv":
        cells = (cell for row in csv.reader(page.text.splitlines()) for cell in row)
        if any(cell.startswith("=") for cell in cells):
            yield "turns a user's text into a spreadsheet's formula"


def leaks(page, viewer, secrets):
    for secret in secrets:
        if secret.text and secret.text in page.text and secret.is_kept_from(viewer):
            yield f"shows {secret.name}"


def differ(page, other):
    return _RANDOM.sub(b"", page.body) != _RANDOM.sub(b"", other.body)
