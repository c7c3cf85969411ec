"""The stages from comments to their summary, in order."""

import logging
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from kpa.coding.corpus import Corpus, build_corpus, with_questions_read, with_sentiment
from kpa.coding.fitting import Fitter
from kpa.coding.rating_check import are_one_sided
from kpa.coding.ratings import are_stances
from kpa.coding.sentiment import Sentiment
from kpa.errors import KpaError
from kpa.estimates.shares import Population
from kpa.frame.editing import CodeFrame, Entry, on_column_sides
from kpa.frame.records import Coding, KeyPoint, ModelRecord, Wave
from kpa.frame.result import counted
from kpa.frame.waves import are_the_same_comments, as_wave, comments_of, continued_wave, is_a_part
from kpa.pipeline.coded_column import read_marks, with_marks, without_cleared
from kpa.pipeline.comments import Comments
from kpa.pipeline.counting import THRESHOLDS, Counting, scored_pairs
from kpa.pipeline.deciding import Sentences, overruled
from kpa.pipeline.earlier import held_to_sides_alike, known_sides, known_stances
from kpa.pipeline.entries import extracts, settle_entries
from kpa.pipeline.extracting import min_count_of
from kpa.pipeline.models import Models
from kpa.pipeline.notes import notes_on
from kpa.runtime.hardware import numpy_on_one_core
from kpa.summary.summary import Summary
from kpa.tables.advice import by_flag
from kpa.text.language import ENGLISH

logger = logging.getLogger(__name__)

MIN_COMMENTS = 10  # to extract key points from; supplied ones can be counted in any number


class Summarizer:
    def __init__(self, models: Models, frame: CodeFrame) -> None:
        self.models, self.settings, self.frame = models, models.settings, frame

    def __call__(self, comments: Comments, *, allow_few: bool = False, is_part: bool = False) -> Summary:
        """With `allow_few`, too few comments give a summary without key points, in place of an error.

        One of several parts that share a frame is no next wave of it.
        """
        needed = MIN_COMMENTS if extracts(self.frame, self.settings) else 1
        if comments.count >= needed:
            logger.info("%s comments, %s sentences", f"{comments.count:,}", f"{len(comments.sentences):,}")
            return self._analyse(comments, is_part=is_part)
        rows = len(comments.texts)
        problem = f"Too few comments to summarise: {comments.count} in {rows} rows, and it takes at least {needed}."
        if not allow_few:
            way_out = by_flag("check --text-column, or count your own with --key-points", "or leave that file out")
            raise KpaError(f"{problem} Add comments, {way_out}.")
        no_model = ModelRecord(self.settings.model, self.settings.precision, THRESHOLDS, False)
        return self._summary(comments, no_model, notes=(*comments.notes, problem))

    def counting(self, comments: Comments) -> Counting:
        """What fits heads to these comments, and scores them."""
        encoder, corpus = self.models.encoder, self._corpus(comments)
        fitter = Fitter(corpus, encoder, encoder.scale(corpus.embeddings), has_judge=self.models.has_judge)
        return Counting(fitter, self.models, comments.language, comments.is_multilingual)

    @numpy_on_one_core()
    def _analyse(self, comments: Comments, *, is_part: bool) -> Summary:
        settings = self.settings
        marks = read_marks(comments, settings.coded_column, self.frame) if settings.coded_column else {}
        encoder = self.models.encoder
        encoder.matcher.engine.truncated.clear()
        counting = self.counting(comments)
        corpus, model = counting.fitter.corpus, self._model_record()
        threshold = self._threshold(model)

        frame, is_recount = self._frame_for(comments), self._beside_saved(comments, are_the_same_comments)
        if is_recount and settings.coded_column:
            frame = without_cleared(frame, marks, settings.coded_column)
        frame = with_marks(frame, marks, comments, counting.fitter) if marks else frame
        entries, scores = settle_entries(frame, counting, threshold, min_count_of(comments.count, settings.min_count))
        lowest = min(threshold, model.thresholds["loose"])
        coding, is_part = self._coding(entries, comments, corpus), is_part or self._beside_saved(comments, is_a_part)
        summary = self._summary(
            comments,
            model,
            key_points=self._key_points(entries, is_recount=is_recount),
            matches=scored_pairs(scores, corpus.places, comments.sentences, lowest),
            sentence_sides=corpus.sentence_sides(),
            sentence_doubts=corpus.sentence_doubts(),
            coding=coding,
            earlier_wave=None if is_part else self._earlier_wave(entries, corpus, coding, is_recount=is_recount),
            embeddings=self.models.embeddings(corpus.texts),
        )
        if is_recount and self.frame.saved and not settings.title:  # a later wave's is likely to differ
            summary = replace(summary, settings=replace(settings, title=self.frame.saved.settings.title))
        summary = overruled(summary, frame.decisions, scores, Sentences(comments.sentences, corpus.places))
        truncated = len(encoder.matcher.engine.truncated)
        notes = notes_on(summary, self.frame.saved, comments, counting, truncated)
        return replace(summary, notes=(*comments.notes, *self.models.take_notes(), *notes, *summary.notes))

    def _frame_for(self, comments: Comments) -> CodeFrame:
        ratings = comments.ratings
        return on_column_sides(self.frame, ratings.side_of, ratings.column) if ratings else self.frame

    def _has_sides(self, comments: Comments) -> bool:
        return any(entry.sides for entry in self._frame_for(comments).entries)

    def _corpus(self, comments: Comments) -> Corpus:
        settings, has_sides = self.settings, self._has_sides(comments)
        wanted = settings.sides != "never" and (extracts(self.frame, settings) or has_sides)
        given = comments.row_sides if wanted else None
        headings = comments.headings() if wanted else None
        sentences, encoder = comments.sentence_texts(), self.models.encoder
        has_stances = self._has_stances(comments)
        stances = known_stances(self._frame_for(comments), comments) if given and has_stances else ()
        corpus = build_corpus(sentences, encoder, given, comments.row_questions, headings, stances)
        if not wanted or has_stances:
            return corpus
        sentiment = Sentiment(self.models.reader(english=comments.language == ENGLISH))
        is_split, is_rated = has_sides or settings.sides == "always", bool(corpus.side_names)
        known = known_sides(self.frame.saved, comments)
        if sentiment.reads(comments.language):
            if len(known) < len(sentences) or extracts(self.frame, settings):  # a recount loads no model
                corpus = with_questions_read(corpus, sentiment)
            is_headed = not comments.heading and 2 * sum(map(abs, headings or ())) > len(comments.sentences)
            is_split = is_split or is_headed or sentiment.finds_both_sides(corpus.texts, corpus.liked())
            is_split = is_split or (is_rated and not are_one_sided(given or (), sentences, sentiment.values))
        elif is_rated:
            return corpus
        if not is_split:
            return build_corpus(sentences, encoder, None, comments.row_questions, headings) if is_rated else corpus
        network = self.models.sides_network(english=not comments.is_multilingual)
        return with_sentiment(corpus, replace(sentiment, network=network), known)

    def _has_stances(self, comments: Comments) -> bool:
        """A frame's stances stay stances, whatever their column is now called, and even if it is gone."""
        saved, given = self.frame.saved, comments.row_sides or ()
        return bool(saved and saved.coding.has_stances and self._has_sides(comments)) or (
            any(given) and are_stances(self.settings.side_column, given)
        )

    def _coding(self, entries: Sequence[Entry], comments: Comments, corpus: Corpus) -> Coding:
        has_stances = self._has_stances(comments)
        return Coding(
            heads={entry.point.code: entry.heads for entry in entries},
            space=self.models.encoder.space,
            used_codes=self.frame.used_codes,
            has_stances=has_stances,
            stances=corpus.side_names if has_stances else (),
            rating_scale=str((comments.ratings and comments.ratings.scale) or ""),
        )

    def _model_record(self) -> ModelRecord:
        matcher, saved, has_judge = self.models.matcher, self.frame.saved, self.models.has_judge
        thresholds = THRESHOLDS if has_judge else matcher.thresholds or THRESHOLDS
        if saved and not has_judge and saved.coding.space == self.models.encoder.space:
            thresholds = saved.model.thresholds
        is_calibrated = has_judge or bool(matcher.thresholds)
        return ModelRecord(self.settings.model, matcher.engine.precision, dict(thresholds), is_calibrated)

    def _threshold(self, model: ModelRecord) -> float:
        return self.settings.threshold or model.thresholds[self.settings.strictness]

    def _beside_saved(self, comments: Comments, test: Callable[[Counter[str], Counter[str]], bool]) -> bool:
        """Whether these comments and those of the frame's summary pass that test."""
        if (saved := self.frame.saved) is None:
            return False
        return test(comments_of(comments.texts, comments.skipped), comments_of(saved.texts, saved.skipped))

    def _key_points(self, entries: Sequence[Entry], *, is_recount: bool) -> tuple[KeyPoint, ...]:
        """What was new in this wave is still new in a recount of it."""
        saved = self.frame.saved.key_points if self.frame.saved and is_recount else ()
        new = {point.code for point in saved if point.is_new}
        return tuple(replace(one.point, is_new=True) if one.point.code in new else one.point for one in entries)

    def _earlier_wave(
        self, entries: Sequence[Entry], corpus: Corpus, coding: Coding, *, is_recount: bool
    ) -> Wave | None:
        """A recount of the same comments keeps the wave that they were compared with."""
        if (saved := self.frame.saved) is None:
            return None
        entries = held_to_sides_alike(entries, saved, corpus.side_names, are_stances=coding.has_stances)
        wave = saved.earlier_wave if is_recount else as_wave(saved, Population.of(saved).weights.tolist())
        return continued_wave(wave, entries)

    def _summary(self, comments: Comments, model: ModelRecord, **found: Any) -> Summary:
        """The comments, with what was `found` in them."""
        return counted(
            Summary(
                texts=comments.texts,
                columns=comments.columns,
                sentences=comments.sentences,
                skipped=comments.skipped,
                row_sides=tuple(comments.row_sides or ()),
                threshold=self._threshold(model),
                model=model,
                settings=self.settings,
                **{"key_points": (), "matches": (), "near_misses": (), **found},
            )
        )
