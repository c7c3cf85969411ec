"""People whom a text names."""

import regex

_TITLED = regex.compile(r"\b(?:Dr|Doctor|Prof|Professor|Nurse|Mr|Mrs|Ms|Miss)\.? (\p{Lu}\p{Ll}+)")


def titled_name(text: str) -> str:
    """The first name that follows a title, as "Lee" does in "Dr Lee". Empty if there is none."""
    return found[1] if (found := _TITLED.search(text)) else ""
