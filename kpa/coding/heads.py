"""A head: the small model that counts one wording of a key point, and the answers that it learned from."""

from dataclasses import dataclass, field
from functools import cached_property

from kpa.data.groups import with_description
from kpa.text.definitions import plain_definition
from kpa.text.words import stems_of

ANALYST, EXAMPLE = "analyst", "example"


@dataclass(frozen=True)
class Answer:
    """How far `text` makes a point, from 0 to 1. `by` is a judge's name, `EXAMPLE` or `ANALYST`.

    A judge answers for one sentence. The analyst answers for a comment, and a yes holds for any of its `sentences`.
    `rivalry` is taken off a judge's log-odds for the frame's other entries. It is None until they are known.
    """

    text: str
    value: float
    by: str
    question: str = ""
    sentences: tuple[str, ...] = ()
    rivalry: float | None = None


@dataclass(frozen=True)
class Weights:
    """A sentence's logit is its embedding times `direction`, plus `bias` and the weight of each of its terms."""

    direction: tuple[float, ...]
    terms: tuple[tuple[str, float], ...]
    bias: float


@dataclass(frozen=True)
class Head:
    """It needs nothing but itself and an embedding, so no edit to another entry changes its matches."""

    wording: str
    description: str = ""
    answers: tuple[Answer, ...] = field(default=(), hash=False)
    weights: Weights | None = field(default=None, hash=False)  # None until it is fitted
    side: str | None = None  # that of its entry, from before a merge with one of another side
    allowance: float = 0.0  # the logits that its rivalries grant, on the condition that a sentence takes its side

    @cached_property
    def text(self) -> str:
        """What the small models read."""
        return with_description(self.wording, plain_definition(self.description))

    @property
    def judged_answers(self) -> list[Answer]:
        """Those that a model gave, in the order of asking."""
        return [answer for answer in self.answers if answer.by not in (ANALYST, EXAMPLE)]


def terms_of(text: str, question: str = "") -> set[str]:
    """What a head sees beside the embedding: the stems of the words, and the question as one term."""
    stems = stems_of(text)
    return stems | {f"?{question}"} if question else stems
