"""The steps from a table of comments to its summary."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from scipy import sparse

from kpa.errors import KpaError
from kpa.matching.loading import SHIPPED
from kpa.runtime.processes import process_count
from kpa.summary.corpus import Corpus, build_corpus
from kpa.summary.key_points import extract, match, most_key_points, usual_min_count
from kpa.summary.language import ENGLISH, main_language
from kpa.summary.records import KeyPoint, Match, ModelRecord
from kpa.summary.relations import Relating, arrange, keep
from kpa.summary.scoring import Scoring
from kpa.summary.sentences import split_comments
from kpa.summary.settings import STRICTNESSES, Settings
from kpa.summary.sides import read_sides
from kpa.summary.summary import Summary, counted
from kpa.tables.table import Table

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
        self._relating: dict[bool, Relating] = {}

    @cached_property
    def scoring(self) -> Scoring:
        if self._shared and process_count() > 1:
            logger.info("Sharing the encoding between %d processes", process_count())
        return Scoring.load(self.settings, progress=self._progress, shared=self._shared)

    def __call__(self, table: Table, *, allow_few: bool = False) -> Summary:
        """With `allow_few`, too few comments give a summary without key points, in place of an error."""
        columns = dict(table.columns)
        texts = tuple(columns.pop(str(self.settings.text_column)))
        language = main_language(texts)
        sentences, skipped = split_comments(texts, language)
        no_model = ModelRecord(self.settings.model, self.settings.precision, dict.fromkeys(STRICTNESSES, 1.0), False)
        summary = Summary(texts, columns, tuple(sentences), (), (), (), tuple(skipped), 1.0, no_model, self.settings)
        comments, needed = summary.counts.comments, MIN_COMMENTS if self.extracts else 1
        if comments >= needed:
            logger.info("%s comments, %s sentences", f"{comments:,}", f"{len(sentences):,}")
            return self._analyse(summary, language)
        problem = f"Too few comments to summarise: {comments} in {len(texts)} rows, and it takes at least {needed}."
        if allow_few:
            return replace(summary, notes=(problem,))
        raise KpaError(f"{problem} Add comments, check --text-column, or count your own with --key-points.")

    def _analyse(self, summary: Summary, language: str) -> Summary:
        settings, scoring, english = self.settings, self.scoring, language == ENGLISH
        if english not in self._relating:
            self._relating[english] = Relating.load(settings, english=english)
        scoring.matcher.engine.truncated.clear()
        corpus = self._corpus(summary, english)
        thresholds = scoring.thresholds(corpus.points.embeddings)
        threshold = settings.threshold or thresholds[settings.strictness]
        min_count = settings.min_count or usual_min_count(summary.counts.comments)

        key_points = list(self.supplied)
        if self.extracts:
            key_points += extract(corpus, key_points, scoring, scoring.least_cosine(thresholds), settings, min_count)
        matches: tuple[Match, ...] = ()
        if key_points:
            logger.info("Matching and arranging key points")
            scores = match(corpus, key_points, scoring, min(threshold, thresholds["loose"]))
            normal, loose = (scores * (scores >= thresholds[level]) for level in ("normal", "loose"))
            key_points = arrange(key_points, normal, loose, self._relating[english])
            kept = self._worth_keeping(key_points, scores >= threshold, corpus, min_count)
            key_points, matches = keep(key_points, kept), _matches(scores[kept], corpus)

        model = ModelRecord(
            settings.model, scoring.matcher.engine.precision, thresholds, bool(scoring.matcher.thresholds)
        )
        summary = replace(summary, key_points=tuple(key_points), matches=matches, threshold=threshold, model=model)
        return counted(replace(summary, notes=self._notes(summary, language, min_count)))

    def _corpus(self, summary: Summary, english: bool) -> Corpus:
        column, sides = self.settings.side_column, self.settings.sides
        wanted = sides != "never" and (self.extracts or any(point.side for point in self.supplied))
        row_sides = read_sides(summary.columns[column], column) if column and wanted else None
        if any(point.side for point in self.supplied):
            sides = "always"
        by_sentiment = sides if wanted and (english or sides == "always") else "never"
        return build_corpus(summary.texts, summary.sentences, self.scoring, row_sides, by_sentiment)

    def _worth_keeping(
        self, key_points: Sequence[KeyPoint], matched: sparse.csr_array, corpus: Corpus, min_count: int
    ) -> list[int]:
        def comments(id: int) -> int:
            return len({span.row for sentence in matched[[id]].indices for span in corpus.spans[sentence]})

        ids = [point.id for point in key_points if point.source_row is None or comments(point.id) >= min_count]
        return ids[: most_key_points(self.settings)]

    def _notes(self, summary: Summary, language: str, min_count: int) -> tuple[str, ...]:
        truncated = len(self.scoring.matcher.engine.truncated)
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


def _matches(scores: sparse.csr_array, corpus: Corpus) -> tuple[Match, ...]:
    pairs = scores.tocoo()
    return tuple(
        Match(key_point, span.row, span.start, span.end, score)
        for key_point, sentence, score in zip(pairs.row.tolist(), pairs.col.tolist(), pairs.data.tolist(), strict=True)
        for span in corpus.spans[sentence]
    )
