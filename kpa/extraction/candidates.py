"""The sentences and clauses that could stand as key points, and how well each would read."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import median

import regex

from kpa.text.words import EMOJI, count_words, words_of

MAX_CANDIDATES = 2000
LEAST_OF_MEDIAN = 0.5  # a bar relative to the corpus, since arguments are all long and survey answers short

_CLAUSE_BREAK = re.compile(
    r"\s*(?:[,:(](?!\d)|[，、：–—]|\.{2,}|--+|\s-\s|\s(?=(?:and|but|because|so\ that|which|since|especially)\s))\s*",
    re.I,
)
# Some words open a sentence only before a comma or a subject: not in "First aid", "Plus sizes" or "So many queues".
_OPENER = regex.compile(
    rf"""(?:(?:
        and|but|yet(?!\ another)|also|or|because(?!\ of)|however|finally|lastly|firstly|secondly|please|pls|honestly
        |additionally|otherwise|(?:i|we)\ (?:really\ )?(?:think|believe)(?:\ that)?(?!\ (?:of|about|in)\ )(?=\ \w+\ \w)
        |(?:i|we)\ (?:really\ )?feel(?:\ that|\ like(?!\ an?\ )|(?=\ (?:the|we|they|it|there|you)\ ))
        |(?:first|second)(?:\ of\ all|\ off)
        |(?:first|second|plus|overall|again|so)(?=\s*[,:!]|\ (?:the|an?|i|we|it|they|you|there|my|our|please)\s)
    )[\s,:!]+|[\s"“”'(\[]|{EMOJI})*""",
    regex.I | regex.VERBOSE,
)
_CLOSER = regex.compile(
    rf"""(?:(?<=[\s,])(?:please|thanks|thank you|etc|asap|as well|[:;]-?[()])|[\s.!,:"“”。！，…–—-]|{EMOJI})*$""",
    regex.I,
)

# Words that name no subject. A text made of them alone ("There is a serious problem") makes no point.
EMPTY_WORDS = re.compile(
    r"""a|about|agree|all|an|any|are|as|at|bad|be|been|better|big|can|could|cool|disagree|do|does|doesn|doing|don
    |done|enough|everything|far|fine|fix|fixed|focus|for|get|good|great|has|have|help|huge|i|important|improve
    |improved|improvement|in|is|issues?|it|just|keep|lot|major|make|many|matters?|me|more|much|must|my|need(s|ed)?
    |nice|no|not|now|of|on|one|our|out|overall|please|problems?|real|really|s|serious|shame|should|so|solve|some
    |something|stop|t|terrible|that|the|there|these|they|things?|this|to|too|up|us|very|was|way|we|well|were|what
    |will|with|would|you|your""",
    re.VERBOSE,
)
# What makes a text a worse key point, each with the share of its quality that is left.
_FLAWS = {
    r"^(it|its|they|their|them|this|that|these|those|he|she|such|which)\b": 0.25,
    r"^(otherwise|then|now|something|someone)\b": 0.25,
    r"^(if|when|while|although|though|since|as|like|especially|even)\b": 0.3,
    r"^(with|without|to|for|in|on|at|of|by|from|except)\b": 0.3,
    r"^(is|are|was|were|has|have|had|would|should|could|can|cannot|will|not|\d+)\b": 0.4,
    r"\b(a|an|the|and|or|of|to|for|with|in|is|are|was|were|that|my|our|very|they|we|i|not|has|have|had|be|as)$": 0.25,
    r"\b(them|these|those|it|also|another|other)\b": 0.7,
    r"[?？]": 0.3,
    r"\b(\w+ \w+)\b.*\b\1\b": 0.2,
    r"[,，、/:]": 0.5,
    r"&|\b(and|or|but|while)\b": 0.5,
    r"[()\[\]\"“”=<>{}@*#]|\.\.|--|\w\.\w|https?": 0.4,
    r"\b(i|my|me|you|your)\b": 0.6,
    r"\b(sucks?|damn\w*|crap\w*|shit\w*|fuck\w*|hell|stupid|freaking)\b": 0.4,
}
_FLAW_PATTERNS = [(re.compile(pattern, re.I), left) for pattern, left in _FLAWS.items()]
_SHORT = {1: 0.3, 2: 0.7}  # by words: a bare subject makes no point
IDEAL_WORDS = 8  # beyond it, each word costs
PER_EXTRA_WORD = 0.93
CLAUSE = 0.6  # a piece of a sentence may have lost what it needed
RARE_WORD = 0.9  # a word that nobody else uses is a detail or a typo
NO_SUBJECT = 0.02


@dataclass(frozen=True)
class Candidate:
    """`text` is one unbroken piece of the sentence at place `sentence`. `quality` is in (0, 1]."""

    text: str
    sentence: int
    quality: float
    is_whole: bool


def find_candidates(sentences: Sequence[str]) -> list[Candidate]:
    """The best-reading pieces of the sentences, each wording once, best first."""
    frequency = Counter(word for sentence in sentences for word in set(words_of(sentence)))
    found = [
        Candidate(
            text, place, quality(text, frequency) * (1 if is_whole and _is_complete(sentence) else CLAUSE), is_whole
        )
        for place, sentence in enumerate(sentences)
        for text, is_whole in _pieces(sentence)
    ]
    best: dict[str, Candidate] = {}
    for candidate in sorted(found, key=lambda candidate: (-candidate.quality, candidate.sentence)):
        best.setdefault(candidate.text.lower(), candidate)
    least = LEAST_OF_MEDIAN * median(candidate.quality for candidate in best.values())
    return [candidate for candidate in best.values() if candidate.quality >= least][:MAX_CANDIDATES]


def quality(text: str, frequency: Counter[str]) -> float:
    """How well `text` reads as a key point: short, whole, one point, and in words that others use."""
    length, words = count_words(text), words_of(text)
    score = _SHORT.get(length, PER_EXTRA_WORD ** max(0, length - IDEAL_WORDS))
    for pattern, left in _FLAW_PATTERNS:
        score *= left if pattern.search(text) else 1
    if all(map(EMPTY_WORDS.fullmatch, words)):
        score *= NO_SUBJECT
    return score * RARE_WORD ** min(2, sum(frequency[word] == 1 for word in words))


def _is_complete(sentence: str) -> bool:
    """Whether it looks like a sentence of its own, rather than a part cut from a long one."""
    return not (sentence[0].islower() or sentence.endswith(","))


def _pieces(sentence: str) -> Iterator[tuple[str, bool]]:
    yield _trimmed(sentence) or sentence, True
    clauses = _CLAUSE_BREAK.split(sentence)
    if len(clauses) > 1:
        yield from ((text, False) for text in map(_trimmed, clauses) if count_words(text) >= 3)


def _trimmed(text: str) -> str:
    return _CLOSER.sub("", _OPENER.sub("", text, count=1), count=1)
