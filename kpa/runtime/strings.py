"""Strings that Python allows, and that files and tokenizers don't."""


def encodable(text: str) -> str:
    """With a question mark for half an emoji, in which a text that was cut short may end."""
    return text.encode(errors="replace").decode()
