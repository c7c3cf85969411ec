"""What a word is, in any script."""

import re

import regex

from kpa.tables.prose import UNSPACED

# Letters with their marks: in Hindi most vowels are marks, which `\w` would take for gaps.
WORD = regex.compile(
    rf"(?V1)[[{UNSPACED}]&&\p{{L}}]\p{{M}}*(?:[[{UNSPACED}]&&\p{{L}}]\p{{M}}*)?|(?:[\p{{L}}--[{UNSPACED}]]\p{{M}}*)+"
)
# What stands between spaces, punctuation and digits included. A very long run counts as several.
CHUNK = regex.compile(rf"[{UNSPACED}]{{1,2}}|[^\s{UNSPACED}]{{1,20}}")
# Where words have no spaces, a space is a pause. Text that was cut into words seldom has so much on both sides.
SPACE_AS_PAUSE = rf"(?<=[{UNSPACED}]{{3}})\s+(?=[{UNSPACED}]{{3}})"
# One character of an emoji, as a pattern for `regex`. Signs such as © and ™ are part of a name.
EMOJI = r"(?:(?![©®™‼⁉ℹⓂ↔-↪])[\p{Extended_Pictographic}\p{Emoji_Modifier}\p{Regional_Indicator}][\ufe0f\u200d]*)"
# The same words and chunks, found several times faster.
_ASCII_WORD, _ASCII_CHUNK = re.compile("[a-z]+"), re.compile(r"\S{1,20}", re.ASCII)

GRAMMAR = "a|an|the|my|our|your|their|of|to|by|with|from|for|in|on|at|and|or|but|is|are|was|were"

STEM_LENGTH = 5
# Where words have no spaces, or particles attached as in Korean. In Japanese the script changes with the word.
_RUN = regex.compile(
    rf"(?V1)\p{{Han}}+|[\p{{Katakana}}ー]+|\p{{Hiragana}}+|\p{{Hangul}}+|[[{UNSPACED}]&&[\p{{L}}\p{{M}}]]+"
)


def words_of(text: str) -> list[str]:
    """In lower case, without digits or punctuation."""
    return (_ASCII_WORD if text.isascii() else WORD).findall(text.lower())


def stems_of(text: str) -> set[str]:
    """What the forms of a word share: its start, or else each two neighbouring characters, wherever the word begins."""
    runs = [] if text.isascii() else _RUN.findall(text)
    pairs = {run[at : at + 2] for run in runs for at in range(max(1, len(run) - 1))}
    words = words_of(_RUN.sub(" ", text) if runs else text)
    return pairs | {word.removesuffix("s").removesuffix("e")[:STEM_LENGTH] or word for word in words}


def count_words(text: str) -> int:
    """The length of a text, with numbers counted too."""
    return len((_ASCII_CHUNK if text.isascii() else CHUNK).findall(text))
