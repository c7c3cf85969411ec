"""Putting the topic and stance into words, for a cross-encoder."""

import re

_VERB = re.compile(r"\b(should|is)\b( not\b)?(?!['’])")
_QUESTION_WORDS = ("should", "is", "what", "why", "how", "who", "which", "when", "where", "whether")


def state_topic(topic: str, stance: int | None) -> str:
    """The topic as the side that holds `stance` would say it.

    Cosenza (2021) negates a con topic with "not" after "should" or "is". That fits only plain claims,
    so for a question, a noun phrase or another verb the stance is stated in words.
    """
    topic = topic.strip()
    if stance is None:
        return topic
    is_question = topic.endswith("?") or topic.lower().partition(" ")[0] in _QUESTION_WORDS
    verbs = [] if is_question else list(_VERB.finditer(topic))
    if not verbs:
        return f"{'For' if stance > 0 else 'Against'}: {topic}"
    if stance > 0:
        return topic
    verb = min(verbs, key=lambda found: found[1] != "should")
    return topic[: verb.end(1)] + ("" if verb[2] else " not") + topic[verb.end() :]


def with_topic(sentence: str, topic: str | None, stance: int | None) -> str:
    if not topic:
        return sentence
    stated = state_topic(topic, stance)
    return f"{stated} {sentence}" if stated.endswith((".", "?", "!")) else f"{stated}. {sentence}"


def cross_input(
    sentence: str, key_point: str, topic: str | None, stance: int | None, *, key_point_first: bool
) -> tuple[str, str]:
    """The two texts as a cross-encoder reads them, in training and in use."""
    sentence = with_topic(sentence, topic, stance)
    return (key_point, sentence) if key_point_first else (sentence, key_point)
