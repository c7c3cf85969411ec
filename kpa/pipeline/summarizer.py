"""The steps from a table of comments to its summary."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from scipy import sparse

from kpa.coding.corpus import Corpus, build_corpus
from kpa.coding.encoder import Encoder
from kpa.errors import KpaError
from kpa.frame.codes import with_codes
from kpa.frame.records import KeyPoint, Match, ModelRecord
from kpa.frame.result import counted
from kpa.frame.settings import STRICTNESSES, Settings
from kpa.matching.names import SHIPPED
from kpa.pipeline.arranging import KeyPointScorer, arrange, keep
from kpa.pipeline.comments import Comments
from kpa.pipeline.counting import match, matches_of
from kpa.pipeline.extracting import extract, most_key_points, usual_min_count
from kpa.runtime.processes import process_count
from kpa.summary.summary import Summary
from kpa.text.language import ENGLISH

logger = logging.getLogger(__name__)

MIN_COMMENTS = 10  # to extract key points from; supplied ones can be counted in any number


class Summarizer:
    """Loads its models once, and only when a table has proved worth it. `shared`: every process makes each call."""

    def __init__(
        self,
        settings: Settings,
        supplied: Sequence[KeyPoint] = (),
        *,
        progress: bool = False,
        shared: bool = False,
    ) -> None:
        self.settings, self.supplied = settings, list(supplied)
        self.extracts = settings.extend or not supplied
        self._progress, self._shared = progress, shared
        self._scorers: dict[bool, KeyPointScorer] = {}

    @cached_property
    def encoder(self) -> Encoder:
        if self._shared and process_count() > 1:
            logger.info("Sharing the encoding between %d processes", process_count())
        chosen = self.settings
        return Encoder.load(
            chosen.model, chosen.revision, chosen.precision, chosen.topic, progress=self._progress, shared=self._shared
        )

    def __call__(self, comments: Comments, *, allow_few: bool = False) -> Summary:
        """With `allow_few`, too few comments give a summary without key points, in place of an error."""
        needed = MIN_COMMENTS if self.extracts else 1
        if comments.count >= needed:
            logger.info("%s comments, %s sentences", f"{comments.count:,}", f"{len(comments.sentences):,}")
            return self._analyse(comments)
        rows = len(comments.texts)
        problem = f"Too few comments to summarise: {comments.count} in {rows} rows, and it takes at least {needed}."
        if not allow_few:
            raise KpaError(f"{problem} Add comments, check --text-column, or count your own with --key-points.")
        no_model = ModelRecord(self.settings.model, self.settings.precision, dict.fromkeys(STRICTNESSES, 1.0), False)
        return replace(self._summary(comments, (), (), 1.0, no_model), notes=(*comments.notes, problem))

    def _analyse(self, comments: Comments) -> Summary:
        settings, encoder, english = self.settings, self.encoder, comments.language == ENGLISH
        if english not in self._scorers:
            self._scorers[english] = KeyPointScorer.load(settings, english=english)
        encoder.matcher.engine.truncated.clear()
        corpus = self._corpus(comments)
        thresholds = encoder.thresholds(corpus.embeddings)
        threshold = settings.threshold or thresholds[settings.strictness]
        min_count = settings.min_count or usual_min_count(comments.count)

        key_points = list(self.supplied)
        if self.extracts:
            key_points += extract(corpus, key_points, encoder, thresholds, settings, min_count)
        matches: tuple[Match, ...] = ()
        if key_points:
            logger.info("Matching and arranging key points")
            scores = match(corpus, key_points, encoder, min(threshold, thresholds["loose"]))
            normal, loose = (scores * (scores >= thresholds[level]) for level in ("normal", "loose"))
            key_points = arrange(key_points, normal, loose, self._scorers[english])
            kept = self._worth_keeping(key_points, scores >= threshold, corpus, min_count)
            key_points, matches = keep(key_points, kept), matches_of(scores[kept], corpus, comments.sentences)

        model = ModelRecord(
            settings.model, encoder.matcher.engine.precision, thresholds, bool(encoder.matcher.thresholds)
        )
        summary = self._summary(comments, tuple(with_codes(key_points)), matches, threshold, model)
        return replace(summary, notes=comments.notes + self._notes(summary, comments.language, min_count))

    def _summary(
        self,
        comments: Comments,
        key_points: tuple[KeyPoint, ...],
        matches: tuple[Match, ...],
        threshold: float,
        model: ModelRecord,
    ) -> Summary:
        rows = comments.texts, comments.columns, comments.sentences
        return counted(Summary(*rows, key_points, matches, (), comments.skipped, threshold, model, self.settings))

    def _corpus(self, comments: Comments) -> Corpus:
        sides = self.settings.sides
        wanted = sides != "never" and (self.extracts or any(point.side for point in self.supplied))
        if any(point.side for point in self.supplied):
            sides = "always"
        by_sentiment = sides if wanted and (comments.language == ENGLISH or sides == "always") else "never"
        return build_corpus(
            comments.sentence_texts(), self.encoder, comments.row_sides if wanted else None, by_sentiment
        )

    def _worth_keeping(
        self, key_points: Sequence[KeyPoint], matched: sparse.csr_array, corpus: Corpus, min_count: int
    ) -> list[int]:
        def comments(id: int) -> int:
            return len({row for sentence in matched[[id]].indices for row in corpus.rows[sentence]})

        ids = [point.id for point in key_points if point.source_row is None or comments(point.id) >= min_count]
        return ids[: most_key_points(self.settings)]

    def _notes(self, summary: Summary, language: str, min_count: int) -> tuple[str, ...]:
        truncated = len(self.encoder.matcher.engine.truncated)
        notes = {
            f"Most comments are not in English (they look like {language!r}), and the model is for English. "
            "Run again with --model multilingual.": language != ENGLISH and self.settings.model in SHIPPED,
            "This model stores no threshold, so one was derived from the scores of these comments. "
            "Counts from different files are not comparable.": not (
                summary.model.calibrated or self.settings.threshold
            ),
            f"{truncated:,} sentences are longer than the model reads, and were matched on their start.": truncated,
            f"No point is made by {min_count} or more comments. Try --min-count 1.": not summary.key_points,
        }
        return tuple(note for note, applies in notes.items() if applies)
