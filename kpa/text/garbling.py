"""Characters that were garbled before the file was made, when UTF-8 was read as Windows-1252: "mÃ¡s", "itâ€™s"."""

import regex

_BYTE_OF = {
    character: byte
    for byte in range(0x80, 0x100)
    for character in chr(byte) + bytes([byte]).decode("cp1252", errors="ignore")
}
_FOLLOWS = "[" + "".join(character for character, byte in _BYTE_OF.items() if byte < 0xC0) + "]"
# The two to four bytes of one character, as a pattern for `regex`.
GARBLED = rf"[\xc2-\xdf]{_FOLLOWS}|[\xe0-\xef]{_FOLLOWS}{{2}}|[\xf0-\xf4]{_FOLLOWS}{{3}}"
_GARBLED = regex.compile(GARBLED)


def is_garbled(text: str) -> bool:
    """Sound text can fit `GARBLED` too, as the end of „Spaß“ does, so ftfy decides."""
    if text.isascii() or not _GARBLED.search(text):
        return False
    from ftfy.badness import is_bad

    return is_bad(text)


def restored(garbled: str) -> str:
    """The character that a match of `GARBLED` was, or the match itself if it was none."""
    try:
        return bytes(map(_BYTE_OF.__getitem__, garbled)).decode("utf-8")
    except UnicodeDecodeError:
        return garbled
