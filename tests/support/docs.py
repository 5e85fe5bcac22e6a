"""The code in the documentation, so that tests run what readers are told to run."""

import re

from .needs import ROOT


def blocks(page, language, under=None):
    """Return the fenced blocks of a language, or of several, in a page of docs/.

    With `under`, only the section with that heading is searched.
    """
    found, heading = [], None
    languages = [language] if isinstance(language, str) else language
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    for match in re.finditer(r"^#+ ([^\n]+)$|^```(\w*)\n(.*?)^```$", text, re.MULTILINE | re.DOTALL):
        heading = match[1] or heading
        if match[2] in languages and under in (None, heading):
            found.append(match[3])
    assert found, f"{page} has no {language} under {under}"
    return found
