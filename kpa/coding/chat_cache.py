"""A language model's answers, kept as they come so that none is paid for twice."""

import json
from contextlib import suppress
from hashlib import sha256
from threading import Lock

import msgspec

from kpa.runtime.folders import cache_folder, writing_cache


class AnswerCache:
    """One file for each judge, with a line for each answer. It holds digests and numbers, and no text."""

    def __init__(self, *judge: str) -> None:
        self._path = cache_folder("judges") / f"{_digest(*judge)}.jsonl"
        self._chances: dict[str, float] = {}
        self._lock = Lock()
        self._append("")
        for line in self._path.read_bytes().splitlines():
            with suppress(ValueError):  # a run that was killed may have left half a line
                digest, chance = msgspec.json.decode(line, type=tuple[str, float])
                if 0 <= chance <= 1:
                    self._chances[digest] = chance

    def get(self, prompt: str) -> float | None:
        return self._chances.get(_digest(prompt))

    def add(self, prompt: str, chance: float) -> None:
        self._chances[_digest(prompt)] = chance
        self._append("\n" + json.dumps([_digest(prompt), chance]))

    def _append(self, text: str) -> None:
        with self._lock, writing_cache(self._path.parent), self._path.open("a", encoding="ascii") as file:
            file.write(text)


def _digest(*texts: str) -> str:
    return sha256(json.dumps(texts).encode()).hexdigest()[:32]
