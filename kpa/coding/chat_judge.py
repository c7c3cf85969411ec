"""A language model as the judge."""

from collections import deque
from collections.abc import Sequence
from multiprocessing.pool import ThreadPool

import numpy as np
from numpy.typing import NDArray

from kpa.coding.chat_address import Address
from kpa.coding.chat_cache import AnswerCache
from kpa.coding.chat_server import ChatServer, Unanswered
from kpa.coding.chat_wording import prompt_for
from kpa.coding.judges import LANGUAGE_MODEL, Case
from kpa.coding.teaching import ROUNDS
from kpa.errors import KpaError
from kpa.runtime.processes import gather, is_main_process

AT_A_TIME = 4
RECENT = 20  # the run stops once most of this many cases in a row are unanswered

Outcome = float | Unanswered


class ChatJudge:
    """With `shared`, every process of a launch makes each call, and only the first asks the server."""

    def __init__(self, model: str, url: str, *, shared: bool = False) -> None:
        self.name = LANGUAGE_MODEL + model
        self._address, self._shared = Address.of(url), shared
        self._server = ChatServer(model, self._address)
        self._cache = AnswerCache(model, self._address.origin, self._address.url.path.rstrip("/"))
        self._recent: deque[Outcome] = deque(maxlen=RECENT)
        self._unreported: list[Outcome] = []

    @property
    def notice(self) -> str:
        """What will be sent, and where."""
        leaving = "They will leave this machine" + (", unencrypted." if self._address.url.scheme == "http" else ".")
        return (
            f"{self._title} will be sent the key points with their descriptions, the question, and up to "
            f"{sum(ROUNDS)} sentences of the comments for each wording, also of key points that are tried "
            "and left out. " + ("That server is on this machine." if self._address.is_local else leaving)
        )

    def __call__(self, cases: Sequence[Case]) -> NDArray[np.float64]:
        prompts = [prompt_for(case) for case in cases]
        distinct = list(dict.fromkeys(prompts))
        outcomes = self._ask(distinct) if is_main_process() or not self._shared else []
        if self._shared:
            outcomes = gather(outcomes)[0]
        if isinstance(outcomes, KpaError):
            raise outcomes
        chances = dict(zip(distinct, outcomes, strict=True))
        return np.array([chances[prompt] for prompt in prompts], float)

    def take_notes(self) -> list[str]:
        """What the user should know of the cases since this was last called."""
        outcomes, self._unreported = self._unreported, []
        failures, notes = _failures(outcomes), []
        if failures:
            notes.append(
                f"{self._title} left {len(failures):,} of {len(outcomes):,} cases unanswered (last, {failures[-1]}). "
                "The counts rest on the others."
            )
        chances = [outcome for outcome in outcomes if isinstance(outcome, float)]
        if len(chances) >= ROUNDS[0] and min(chances) > 0.5:
            notes.append(
                f"{self._title} said yes to every case, so the counts may be far too high. Try a larger model."
            )
        return notes

    @property
    def _title(self) -> str:
        return f"The language model {self._server.model!r} at {self._address.origin}"

    def _ask(self, prompts: Sequence[str]) -> list[float] | KpaError:
        """An error is returned, so that the processes that wait for the answers get it too."""
        outcomes: list[Outcome] = []
        judged_on = min(RECENT, len(self._recent) + len(prompts))
        try:
            with ThreadPool(AT_A_TIME) as pool:  # unlike an executor's, its threads don't hold up Ctrl-C
                for start in range(0, len(prompts), AT_A_TIME):
                    batch = pool.map(self._outcome, prompts[start : start + AT_A_TIME])
                    outcomes += batch
                    self._recent += batch
                    self._stop_if_failing(judged_on)
        except KpaError as error:
            return error
        self._unreported += outcomes
        return [outcome if isinstance(outcome, float) else np.nan for outcome in outcomes]

    def _outcome(self, prompt: str) -> Outcome:
        if (chance := self._cache.get(prompt)) is None:
            try:
                chance = self._server.ask(prompt)
            except Unanswered as failure:
                return failure
            self._cache.add(prompt, chance)
        return chance

    def _stop_if_failing(self, judged_on: int) -> None:
        failures = _failures(self._recent)
        if len(failures) == len(self._recent) or len(failures) > judged_on / 2:
            raise KpaError(
                f"{self._title} left {len(failures)} of the last {len(self._recent)} cases unanswered "
                f"(last, {failures[-1]}). Check the server, or name another model. "
                "The answers so far are cached, so the same command will go on from here."
            )


def _failures(outcomes: Sequence[Outcome]) -> list[Unanswered]:
    return [outcome for outcome in outcomes if isinstance(outcome, Unanswered)]
