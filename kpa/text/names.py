"""People whom a text names."""

from collections.abc import Sequence

import regex

from kpa.text.words import GRAMMAR

_NAME = r"\p{Lu}(?:\p{L}|['’-](?=\p{Lu}))+"
_TITLED = regex.compile(
    rf"\b(?:(?P<sure>Dr|Prof|Mr|Mrs|Ms)\.?|(?i:dr\.?|doctor|professor|nurse)|Miss)(?: (?P<name>{_NAME})){{1,2}}"
)
_IN_FULL = regex.compile(rf"\p{{Lu}}\p{{Ll}}+(?<!\A(?i:{GRAMMAR})) \p{{Lu}}\p{{Ll}}")


def may_name_someone(text: str) -> bool:
    return bool(_TITLED.search(text) or _IN_FULL.search(text))


def titled_name(text: str, sentences: Sequence[str]) -> str:
    """The name of the one person with a title, as "Lee" in "Dr Lee". Empty if there is none, or several.

    Of two names, it is the one that more `sentences` put after a title. A title in full needs such a sentence,
    since "Doctor Communication" is nobody.
    """
    if len(found := list(_TITLED.finditer(text))) != 1:
        return ""

    def times_titled(name: str) -> int:
        people = (person for sentence in sentences if name in sentence for person in _TITLED.finditer(sentence))
        return sum(name in person.captures("name") for person in people)

    name: str = max(found[0].captures("name"), key=times_titled)
    return name if found[0]["sure"] or times_titled(name) else ""
