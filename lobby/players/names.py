"""The friendly name that a new player starts with, and the names that nobody may take."""

import re
import secrets
import unicodedata
from functools import cache

#: The name of an erased player in their opponents' games. To test for erasure, use `Player.is_deleted`.
DELETED_NAME = "(deleted)"
ADJECTIVES = """
    Amber Bold Brave Bright Brisk Calm Clever Copper Coral Cosy Daring Dapper Eager Gentle Golden Happy Hazel
    Honest Indigo Jade Jolly Keen Kind Lively Lucky Mellow Merry Misty Nimble Noble Patient Plucky Quick Quiet
    Rosy Silver Snowy Sunny Swift Velvet Wise Witty
"""
ANIMALS = """
    Badger Beaver Bison Crane Deer Dolphin Falcon Finch Fox Gecko Hare Hedgehog Heron Ibis Koala Lark Lemur
    Lynx Magpie Marten Moose Newt Otter Owl Panda Penguin Puffin Quail Rabbit Raven Robin Seal Sparrow Stoat
    Swan Tapir Tiger Turtle Walrus Wombat Wren Yak
"""
#: Words for staff and the computer in each of the site's languages. They are refused anywhere in a name.
RESERVED = """
    moderator administrator computer parlour moderador administrador ordinador počítač správca
    モデレータ コンピュータ 管理者 管理人 運営
"""
#: Words that are refused only as whole words, so that names such as "Stafford" and "Badminton" are allowed.
RESERVED_WORDS = "admin staff mod system official"
#: Characters that show nothing but are not spaces: Braille's blank, and Hangul's fillers.
BLANKS = "\u2800\u115f\u1160\u3164\uffa0"
#: Unlike accents, these marks make a different letter, so `name_key` keeps them.
KANA_VOICING_MARKS = "\u3099\u309a"
LOOK_ALIKES = str.maketrans("013457@$!|lаеорсхуіѕмтнкԁοαιερτυν", "oieastasiiiaeopcxyismthkdoaieptuv")


def friendly_name(*, numbered: bool = False) -> str:
    name = f"{secrets.choice(ADJECTIVES.split())} {secrets.choice(ANIMALS.split())}"
    return f"{name} {100 + secrets.randbelow(900)}" if numbered else name


def is_blank(name: str) -> bool:
    """Return whether the name has no visible character."""
    return all(letter in BLANKS or unicodedata.category(letter) in {"Zs", "Cf", "Mn"} for letter in name)


def poses_as_authority(name: str) -> bool:
    """Return whether a name could be taken for the staff's or the computer's, however it is disguised."""
    words = [_skeleton(word) for word in re.split(r"[\s_.\-\[\]()]+|(?<=[a-z])(?=[A-Z])", name)]
    whole, undigited = _skeleton(name), _skeleton(name.rstrip("0123456789"))
    return any(it in whole for it in _skeletons(RESERVED)) or any(
        it in {*words, whole, undigited} for it in _skeletons(RESERVED_WORDS)
    )


def name_key(name: str) -> str:
    """Return a key for comparing names.

    Names have the same key if they differ only in case, accents, spacing, punctuation or look-alike letters.
    """
    plain = _normalize(name)
    kept = "".join(it for it in plain if (it.isalnum() and it not in BLANKS) or it in KANA_VOICING_MARKS)
    return (kept or plain)[:100]


def _normalize(text: str) -> str:
    return unicodedata.normalize("NFKD", text).casefold().translate(LOOK_ALIKES)


@cache
def _skeletons(words: str) -> list[str]:
    return [_skeleton(word) for word in words.split()]


def _skeleton(text: str) -> str:
    """Return only the letters of `text`, with each set of look-alikes replaced by one letter."""
    return "".join(letter for letter in _normalize(text) if letter.isalpha() and letter != "ー")
