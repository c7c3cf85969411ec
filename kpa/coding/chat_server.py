"""Getting one answer from an OpenAI-compatible server, whatever it supports and however it fails."""

import logging
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from time import monotonic, sleep
from typing import Annotated, Any

import msgspec

from kpa.coding.chat_address import KEY_VARIABLE, Address
from kpa.coding.chat_wording import Token, chance_of_yes, without_thoughts
from kpa.errors import KpaError

TIMEOUT = 60.0  # seconds
PAUSES = (1.0, 4.0, 15.0, 40.0)  # before each further try; they outlast a limit by the minute
PATIENCE = 180.0  # no try begins later than this after a case's first
QUOTED = 200  # characters of what a server said

_BRIEF, _THINKING = {"temperature": 0, "max_tokens": 6}, {"temperature": 0, "max_tokens": 4000}
_ODDS = {"logprobs": True, "top_logprobs": 5}
# From the best way to ask to the plainest. A server may refuse a parameter, and a model may think before it answers.
_WAYS: tuple[Mapping[str, Any], ...] = (_BRIEF | _ODDS, _BRIEF, _THINKING, {})

_BAD_REQUESTS, _PASSING = (400, 422), (408, 409, 425, 429)
_NEEDS_KEY = f"Put a key that may use this model in {KEY_VARIABLE}; for the Hub's providers, `hf auth login` will do."
_NOT_THERE = "Check the model's name in --judge, and that --judge-url ends in /v1 or /chat/completions."
_WAYS_OUT = {401: _NEEDS_KEY, 402: "Add credit to the account.", 403: _NEEDS_KEY, 404: _NOT_THERE, 405: _NOT_THERE}


class Unanswered(Exception):
    """One case got no answer. The message says why, and is safe to show."""


class _AskOtherwise(Unanswered):
    pass


class _AskLater(Unanswered):
    def __init__(self, reason: str, pause: float = 0) -> None:
        super().__init__(reason)
        self.pause = pause


@dataclass(frozen=True)
class _Message:
    content: str | None = None


@dataclass(frozen=True)
class _Choice:
    message: _Message
    logprobs: Any = None
    finish_reason: Any = None

    @property
    def tokens(self) -> list[Token]:
        with suppress(msgspec.ValidationError, LookupError, TypeError):
            return msgspec.convert(self.logprobs["content"], list[Token])
        return []


@dataclass(frozen=True)
class _Completion:
    choices: Annotated[list[_Choice], msgspec.Meta(min_length=1)]


class ChatServer:
    """Threads may share it. It raises `KpaError` where no other case would fare better."""

    def __init__(self, model: str, address: Address) -> None:
        from huggingface_hub import InferenceClient

        self.model, self.address = model, address
        self._client = InferenceClient(base_url=address.url.geturl(), api_key=address.key, timeout=TIMEOUT)
        self._first_way, self._was_reached = 0, False
        # The HTTP library logs every URL in full.
        logging.getLogger("httpx2").addFilter(lambda record: not self._has_key(record.getMessage()))

    def ask(self, prompt: str) -> float:
        """The chance of yes. A plainer way to ask is kept only once it has worked, since the case may be at fault."""
        failures = []
        for number in range(self._first_way, len(_WAYS)):
            try:
                chance = self._read(self._patiently(prompt, _WAYS[number]))
            except _AskOtherwise as failure:
                failures.append(failure)
            else:
                self._first_way = number
                return chance
        raise failures[-1]

    def _read(self, choice: _Choice) -> float:
        reply = choice.message.content or ""
        if not without_thoughts(reply):
            raise _AskOtherwise("the reply was empty")
        if (chance := chance_of_yes(reply, choice.tokens)) is None:
            failure = _AskOtherwise if choice.finish_reason == "length" else Unanswered
            raise failure(f"the reply {self._quoted(without_thoughts(reply))} was neither yes nor no")
        return chance

    def _patiently(self, prompt: str, way: Mapping[str, Any]) -> _Choice:
        deadline = monotonic() + PATIENCE
        for usual in PAUSES:
            try:
                return self._post(prompt, way)
            except _AskLater as failure:
                pause = max(usual, failure.pause)
                if monotonic() + pause > deadline:
                    raise
                sleep(pause)
        return self._post(prompt, way)

    def _post(self, prompt: str, way: Mapping[str, Any]) -> _Choice:
        try:
            completion = self._client.chat_completion([{"role": "user", "content": prompt}], model=self.model, **way)
            self._was_reached = True
            return msgspec.convert(completion, _Completion).choices[0]
        except Exception as error:  # the client trusts the shape of what it gets, so nonsense can raise anything
            raise self._failure(error) from None

    def _failure(self, error: Exception) -> Exception:
        """The client's own messages hold the whole URL, and are never passed on."""
        from huggingface_hub.errors import OfflineModeIsEnabled
        from huggingface_hub.utils import httpx

        if response := getattr(error, "response", None) or getattr(error.__context__, "response", None):
            return self._refusal(response)
        if isinstance(error, OfflineModeIsEnabled):
            return KpaError("HF_HUB_OFFLINE is set, which bars every server, even on this machine. Unset it.")
        if isinstance(error, httpx.ConnectError) and not self._was_reached:
            return KpaError(
                f"The judge's server at {self.address.origin} can't be reached: {self._quoted(str(error))}. "
                "Start it, or correct --judge-url."
            )
        if isinstance(error, TimeoutError):
            return _AskLater(f"no reply came in {TIMEOUT:g} seconds")
        if isinstance(error, httpx.TransportError):
            return _AskLater("the connection was lost")
        return Unanswered("the reply was not a chat completion")

    def _refusal(self, response: Any) -> Exception:
        status, pause = response.status_code, response.headers.get("retry-after", "")
        reason = f"the server gave status {status}"
        # A server that refuses a key may quote a part of it, which could not be found and hidden.
        if _WAYS_OUT.get(status) != _NEEDS_KEY and response.is_stream_consumed and response.text:
            reason += f", {self._quoted(response.text)}"
        if status in _WAYS_OUT:
            return KpaError(f"{self.model!r} at {self.address.origin} can't be asked: {reason}. {_WAYS_OUT[status]}")
        if status in _PASSING or status >= 500:
            return _AskLater(reason, float(pause) if pause.isdecimal() else 0)
        return _AskOtherwise(reason) if status in _BAD_REQUESTS else Unanswered(reason)

    def _has_key(self, text: str) -> bool:
        return self.address.origin.partition("//")[2] in text and self.address.hiding_keys(text) != text

    def _quoted(self, text: str) -> str:
        return repr(" ".join(self.address.hiding_keys(text).split())[:QUOTED])
