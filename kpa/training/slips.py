"""Putting into a clean text the slips that people make in typing."""

from random import Random

import regex

from kpa.text.accents import without_accents

# Only in scripts with cases. In others, a changed character too often makes another word.
_LONG_WORD = regex.compile(r"\p{Cased}{4,}")


def with_a_slip(text: str, chance: Random) -> str:
    """The text itself, if it has no word to slip in. Ends of words stay, since another ending may be right too."""
    if not (words := list(_LONG_WORD.finditer(text))):
        return text
    start, end = chance.choice(words).span()
    at = chance.randrange(start + 1, end - 2)
    before, letter, after = text[:at], text[at], text[at + 1 :]
    slips = [
        before + after,
        before + 2 * letter + after,
        before + after[0] + letter + after[1:],
        before + chance.choice(text[start:end]).lower() + after,
        text[:start].rstrip() + text[start:],
        text[:start] + (text[start].swapcase() if start else text[start]) + text[start + 1 :],
    ]
    bare = without_accents(text)
    return bare if bare != text and chance.random() < 0.5 else chance.choice([one for one in slips if one != text])
