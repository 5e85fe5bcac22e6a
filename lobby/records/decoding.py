"""The text of a file, however it was saved."""

import codecs
import re
from collections.abc import Callable
from contextlib import suppress

# UTF-32 comes first, since its little-endian mark begins with that of UTF-16.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
#: Bytes to judge an encoding by.
_SAMPLE = 4096
_LINE_END = re.compile("\r\r\n|\r\n|\r")
_HIGH_BYTE = re.compile(rb"[\x80-\xff]")
_DECLARED = re.compile(rb"CA\[([\w -]{1,20})\]")
_WORD = re.compile(r"[^\W\d_]+|[^\x00-\x7f]")
_PUNCTUATION = set("‘’“”„«»–—…°·€©№\xa0")

#: How many of a text's characters outside ASCII are at home in some language.
Fit = Callable[[str], int]


def decode(raw: bytes) -> str:
    """Text with `\\n` line endings, and with no byte-order mark, NUL or lone surrogate. It never fails."""
    # An editor may put UTF-8's mark before bytes that are in some other encoding.
    raw = raw.removeprefix(codecs.BOM_UTF8)
    text = raw.decode(_wide_encoding(raw) or _narrow_encoding(raw), "replace")
    # Old programs pad with NUL or end with Ctrl-Z. Dropping a NUL elsewhere could join two numbers into one.
    text = text.lstrip("\ufeff").rstrip("\x00\x1a").replace("\x00", "\ufffd")
    return _LINE_END.sub("\n", text)


def _wide_encoding(raw: bytes) -> str | None:
    for mark, encoding in _MARKS.items():
        if raw.startswith(mark):
            return encoding
    # Records are mostly ASCII, which in UTF-16 has a zero for every other byte.
    sample = raw[:_SAMPLE].rstrip(b"\x00")
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    if abs(even - odd) * 8 <= len(sample):
        return None
    return "utf-16-be" if even > odd else "utf-16-le"


def _narrow_encoding(raw: bytes) -> str:
    first = _HIGH_BYTE.search(raw)
    as_utf8 = raw.decode("utf-8", "replace")
    # Other encodings are seldom valid UTF-8 by chance, so a few faults among many mean damaged UTF-8.
    if first is None or 4 * as_utf8.count("\ufffd") <= _outside_ascii(as_utf8):
        return "utf-8"
    sample = raw[max(0, first.start() - 20) :][:_SAMPLE]
    declared = _declared_encoding(raw)

    def likelihood(language: tuple[str, Fit]) -> float:
        encoding, fit = language
        text = sample.decode(encoding, "replace")
        # Files often name an encoding that they do not use, so the name counts only for so much.
        return fit(text) / max(1, _outside_ascii(text)) + (0.4 if encoding == declared else 0)

    return max(_LANGUAGES, key=likelihood)[0]


def _declared_encoding(raw: bytes) -> str | None:
    """What SGF's `CA` property names."""
    if match := _DECLARED.search(raw, 0, _SAMPLE):
        with suppress(LookupError):
            name = codecs.lookup(match[1].decode().lower().removeprefix("x-")).name
            return _SUPERSETS.get(name, name)
    return None


def _outside_ascii(text: str) -> int:
    return len(text) - len(text.encode("ascii", "ignore"))


def _alphabet(letters: str, *, latin: bool = True) -> Fit:
    def is_word(word: str) -> bool:
        foreign = [letter for letter in word.lower() if not letter.isascii()]
        has_latin_letters = len(foreign) < len(word)
        has_usual_case = word.isupper() or word[1:] == word[1:].lower()
        return set(letters).issuperset(foreign) and has_latin_letters == latin and has_usual_case

    return lambda text: sum(
        _outside_ascii(word) for word in _WORD.findall(text) if word in _PUNCTUATION or is_word(word)
    )


def _everyday(standard: str, *rows: tuple[int, int]) -> Fit:
    """East Asian standards keep punctuation and everyday characters in rows, known by their first byte."""

    def is_everyday(character: str) -> bool:
        code = character.encode(standard, "ignore")
        return len(code) == 2 and any(first <= code[0] <= last for first, last in rows)

    return lambda text: sum(map(is_everyday, text))


_RUSSIAN = "абвгдеёжзийклмнопрстуфхцчшщъыьэюяіїє"
#: Of those that fit equally well, the first is taken.
_LANGUAGES: list[tuple[str, Fit]] = [
    ("cp1252", _alphabet("àâæçéèêëîïôœùûüÿ")),  # French
    ("cp1252", _alphabet("äöüßéåæøõšž")),  # German, Nordic and Estonian
    ("cp1252", _alphabet("áéíóúñüàâãçêôõ")),  # Spanish and Portuguese
    ("cp1252", _alphabet("àèéìòù")),  # Italian
    ("cp1250", _alphabet("áäčďéěíľňóôřšťúůýž")),  # Czech and Slovak
    ("cp1250", _alphabet("ąćęłńóśźż")),  # Polish
    ("cp1250", _alphabet("áéíóöőúüű")),  # Hungarian
    ("gb18030", _everyday("gb2312", (0xA1, 0xA1), (0xA3, 0xA3), (0xB0, 0xD7))),
    ("cp1251", _alphabet(_RUSSIAN, latin=False)),
    ("cp932", _everyday("shift_jis", (0x81, 0x83), (0x88, 0x98))),
    ("cp950", _everyday("big5", (0xA1, 0xA1), (0xA4, 0xC6))),
    ("cp949", _everyday("euc_kr", (0xA1, 0xA1), (0xB0, 0xC8))),
    ("euc_jp", _everyday("euc_jp", (0xA1, 0xA5), (0xB0, 0xCF))),
    ("koi8-r", _alphabet(_RUSSIAN, latin=False)),
    ("iso8859-2", _alphabet("áäčďéěíľňóôřšťúůýžąćęłńśźżöőüű")),
]
_SUPERSETS = {
    "iso8859-1": "cp1252",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "shift_jis": "cp932",
    "big5": "cp950",
    "euc_kr": "cp949",
}
