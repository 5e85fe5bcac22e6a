import secrets

# Ids have no characters that look alike, since a link may be read aloud. 16 of these are 79 bits.
ID_ALPHABET = "23456789abcdefghjkmnpqrstuvwxyz"
ID_LENGTH = 16


def new_id() -> str:
    return "".join(secrets.choice(ID_ALPHABET) for _place in range(ID_LENGTH))


def is_id(text: str) -> bool:
    return len(text) <= ID_LENGTH and text.isascii() and text.isalnum()
