"""The models that a summary's settings name, each loaded once and only when it is needed."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, cached_property, partial

from kpa.coding.chat_judge import ChatJudge
from kpa.coding.embeddings import Embeddings
from kpa.coding.encoder import CosineScale, Encoder
from kpa.coding.judges import LANGUAGE_MODEL, ByLanguage, Judge, MatcherJudge, Seconded, mark_of
from kpa.coding.reader import READ_MODELS, Reader
from kpa.coding.sentiment import SidesNetwork
from kpa.extraction.editor import load_editor
from kpa.extraction.wording import Readers
from kpa.frame.settings import Settings
from kpa.matching.loading import RunningModel, load_model
from kpa.matching.matcher import CrossMatcher, Matcher, matcher_of
from kpa.matching.names import MULTILINGUAL, MULTILINGUAL_VERIFIER, SHIPPED, VERIFIER, judge_of
from kpa.pipeline.relating import KeyPointScorer
from kpa.runtime.processes import process_count
from kpa.text.language import ENGLISH

logger = logging.getLogger(__name__)


class Models:
    """With `shared`, every process of a launch makes each call, and they divide the work."""

    def __init__(
        self,
        settings: Settings,
        known: Embeddings | None,
        *,
        progress: bool,
        shared: bool,
        chat_judge: ChatJudge | None = None,
    ) -> None:
        if chat_judge is None and settings.judge.startswith(LANGUAGE_MODEL):  # stored settings name it, but no server
            settings = replace(settings, judge="auto")
        self.settings, self.progress = settings, progress
        self._known, self._shared, self._chat_judge = known, shared, chat_judge
        self.sides_network = cache(partial(SidesNetwork, settings.precision, progress=progress, shared=shared))
        self.scorer = cache(partial(KeyPointScorer.load, settings))
        self._editor = cache(partial(load_editor, settings.precision, shared=shared))
        self._judge_named = cache(self._load_judge)
        self._second_encoders: dict[str, Encoder] = {}

    @cached_property
    def matcher(self) -> Matcher:
        """The one that `--model` names."""
        return matcher_of(self._model)

    @cached_property
    def encoder(self) -> Encoder:
        """A cross-encoder has no embeddings, and leaves them to the bi-encoder joined to it, or a shipped one."""
        model = self._model
        if isinstance(self.matcher, CrossMatcher):
            model = model.bi_encoder or self._load(self._encoder_name)
        return Encoder(model, self.settings.topic, self._known, progress=self.progress)

    def reader(self, *, english: bool) -> Reader:
        """The shipped heads. Where the matcher has none, a model that has encodes the texts as well."""
        name = self.settings.model
        if name not in READ_MODELS:
            name = "default" if english else MULTILINGUAL
        return Reader(name, partial(self._encoder_named, name))

    def readers(self, language: str = ENGLISH) -> Readers:
        english = language == ENGLISH
        return Readers(self.reader(english=english), self._editor(english=english), language)

    def embeddings(self, texts: Sequence[str]) -> Embeddings:
        """What a summary of these texts keeps, so that a recount encodes none of them again."""
        beside = [encoder.known.only(texts) for encoder in self._second_encoders.values()]
        own = self.encoder.known.only([*texts, self.encoder.topic or ""])
        return replace(own, beside=max(beside, key=lambda known: len(known.keys), default=None))

    @property
    def languages(self) -> tuple[str, ...]:
        """Those that the matcher serves, if they are known. A shipped one that names none is for English."""
        return self.matcher.languages or ((ENGLISH,) if self.settings.model in SHIPPED else ())

    @property
    def has_judge(self) -> bool:
        return self.settings.judge != "none"

    def verifier(self, *, english: bool) -> Judge:
        """A shipped one, whatever the judge is."""
        return self._judge_named(VERIFIER if english else MULTILINGUAL_VERIFIER)

    def judge(self, scale: CosineScale, *, english: bool, multilingual: bool) -> Judge:
        """`scale` is the encoder's."""
        if self._chat_judge:
            return self._chat_judge
        model = self.settings.model
        if self.settings.judge != "auto":
            return self._judge_named(self.settings.judge)
        if isinstance(self.matcher, CrossMatcher):
            judge: Judge = MatcherJudge(mark_of(model), CrossMatcher(self._model))
        else:
            judge = self._judge_named(judge_of(model, multilingual=multilingual))
        if judge.name == MULTILINGUAL_VERIFIER and model != judge.name:
            return ByLanguage(self.verifier(english=True), judge) if english else judge
        # The small encoder adds to its judge only once a topic is taken out.
        is_seconded = self._encoder_name == "accurate" or (model == "default" and self.encoder.topic)
        return Seconded(judge, self.encoder, scale) if is_seconded else judge

    def take_notes(self) -> list[str]:
        return self._chat_judge.take_notes() if self._chat_judge else []

    @cached_property
    def _model(self) -> RunningModel:
        if self._shared and process_count() > 1:
            logger.info("Sharing the encoding between %d processes", process_count())
        return self._load(self.settings.model, self.settings.revision)

    @property
    def _encoder_name(self) -> str:
        if not isinstance(self.matcher, CrossMatcher):
            return self.settings.model
        if self._model.bi_encoder:
            return self._model.config["bi_encoder"]
        return MULTILINGUAL if set(self.languages) - {ENGLISH} else "default"

    def _load_judge(self, name: str) -> Judge:
        return MatcherJudge(mark_of(name), matcher_of(self._load(name)))

    def _encoder_named(self, name: str) -> Encoder:
        if name == self._encoder_name:
            return self.encoder
        if name not in self._second_encoders:
            self._second_encoders[name] = Encoder(self._load(name), None, self._known, progress=self.progress)
        return self._second_encoders[name]

    def _load(self, name: str, revision: str | None = None) -> RunningModel:
        return load_model(name, revision, self.settings.precision, shared=self._shared)
