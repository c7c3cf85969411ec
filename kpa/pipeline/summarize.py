"""`summarize`: checking what the user gave, before any model is loaded, and handing it to a `Summarizer`."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, overload

from kpa.coding.rating_check import checked
from kpa.coding.sentiment import Sentiment
from kpa.errors import KpaError
from kpa.frame.editing import CodeFrame
from kpa.frame.result import Result
from kpa.frame.settings import Settings
from kpa.frame.supplied import KeyPointSource, read_frame
from kpa.matching.names import MULTILINGUAL
from kpa.pipeline.coded_column import read_marks
from kpa.pipeline.columns import for_column, text_columns, warn_of_unused_sides
from kpa.pipeline.comments import read_comments
from kpa.pipeline.earlier import (
    inherited_options,
    known_embeddings,
    leaves_english,
    on_earlier_scale,
    with_earlier_side_column,
)
from kpa.pipeline.models import Models
from kpa.pipeline.options import chat_judge_of, one_text, settings_of
from kpa.pipeline.parts import Part, split, split_rows, with_own_topics
from kpa.pipeline.questions import Frames, for_columns, frames_by_question, warn_of_uncounted
from kpa.pipeline.summarizer import MIN_COMMENTS, Summarizer
from kpa.pipeline.wave_notes import with_wave_notes
from kpa.pipeline.where import blanked, select_rows
from kpa.summary.summary import Summary
from kpa.tables.objects import table_of
from kpa.tables.reading import read_table
from kpa.tables.table import Table, listed
from kpa.text.language import ENGLISH

logger = logging.getLogger(__name__)

Columns = list[str] | tuple[str, ...]


@overload
def summarize(comments: Any, *, split_by: None = None, text_column: str | None = None, **options: Any) -> Summary: ...
@overload
def summarize(comments: Any, *, split_by: str, **options: Any) -> dict[str, Summary]: ...
@overload
def summarize(comments: Any, *, text_column: Columns, **options: Any) -> dict[str, Summary]: ...
def summarize(comments: Any, *, split_by: str | None = None, **options: Any) -> Summary | dict[str, Summary]:
    """Turn comments into a counted tree of key points. Their order makes no difference.

    Args:
        comments: Strings, a pandas Series or a datasets column; or, to use other columns too, a DataFrame,
            a Dataset, a dict of columns or a file's path.
        split_by: A column. The result is then a dict, with a summary for each of its values.
        **options: The flags of `kpa summarize` but `--out` and `--quiet`, such as `max_key_points=10`.
            A flag that may be repeated takes a list. With a list for `text_column`, or a survey export with several
            open questions and no `text_column`, the result is a dict with a summary for each column.
            `key_points` takes a file, strings, or an earlier summary or its folder. The dict or folder of
            several questions counts each column with its own key points.
            `progress=False` hides the progress bars.
    """
    result = run(comments, split_by=split_by, **options)
    summaries = result if isinstance(result, dict) else {"": result}
    for note in dict.fromkeys(note for summary in summaries.values() for note in summary.notes):
        parts = [name for name, summary in summaries.items() if note in summary.notes]
        logger.warning(note if len(parts) == len(summaries) else f"In {listed(parts)}: {note}")
    return result


def run(
    comments: Any,
    *,
    split_by: str | None = None,
    text_column: str | Columns | None = None,
    key_points: KeyPointSource | None = None,
    **options: Any,
) -> Summary | dict[str, Summary]:
    """`summarize`, leaving the notes for the caller to show."""
    is_list = isinstance(text_column, list | tuple)
    names = [] if text_column is None else list(map(str, text_column)) if is_list else [str(text_column)]
    if split_by is None and (frames := frames_by_question(key_points)):
        is_list = is_list or not names
        summaries = _with_own_frames(comments, names, frames, is_list=is_list, **options)
    else:
        summaries = _with_one_frame(comments, names, key_points, is_list=is_list, split_by=split_by, **options)
    if split_by is None and not is_list and len(summaries) == 1:
        return summaries.popitem()[1]
    if not any(summary.key_points for summary in summaries.values()):
        if split_by is None:
            raise KpaError("Every column has too few comments to summarise. Add comments, or check --text-column.")
        raise KpaError(f"Every value of {split_by!r} has too few comments to summarise. Split by a broader column.")
    return summaries


def _with_own_frames(comments: Any, names: Sequence[str], frames: Frames, /, **options: Any) -> dict[str, Summary]:
    """A question that nobody answered is left out, since an empty summary would take the place of its frame."""
    table, summaries = _table(comments, names or list(frames), options.get("sheet")), {}
    columns = for_columns(frames, names, table)
    _check_one_is_coded(list(columns), options.get("coded_column"))
    for column, frame in columns.items():
        [summary] = _with_one_frame(table, [column], frame, **options).values()
        if summary.key_points or frame is None:
            summaries[column] = summary
    warn_of_uncounted(list(map(table.find, names)) or frames, summaries, None if names else table)
    return summaries


def _with_one_frame(
    comments: Any,
    names: Sequence[str],
    key_points: KeyPointSource | None,
    /,
    *,
    is_list: bool,
    split_by: str | None = None,
    judge_url: str | None = None,
    progress: bool = True,
    shared: bool = False,
    **options: Any,
) -> dict[str, Summary]:
    frame = CodeFrame() if key_points is None else read_frame(key_points)
    options |= (inherited := inherited_options(frame, options))
    settings = settings_of({**options, "key_points": tuple(point.text for point in frame.key_points)})
    if settings.extend and key_points is None:
        logger.warning("--extend has no effect without --key-points.")
    if chat_judge := chat_judge_of(settings.judge, judge_url, shared=shared):
        logger.warning(chat_judge.notice)
        settings = replace(settings, judge=chat_judge.name)
    table = _table(comments, names, settings.sheet)
    wholes = _read_columns(table, names, with_earlier_side_column(settings, frame.saved, table, names), split_by)
    _check_one_is_coded(list(wholes), settings.coded_column)
    has_inherited_default = inherited.get("model") == Settings.model
    needs_another = has_inherited_default and all(leaves_english(frame, whole.comments) for whole in wholes.values())
    if options.get("model") is None or needs_another:
        wholes = _for_their_languages(wholes)
    rows = None if split_by is None else split_rows(table, one_text("split_by", split_by), settings)
    common, known = next(iter(wholes.values())).settings, known_embeddings(key_points)
    models = partial(Models, known=known, progress=progress, shared=shared, chat_judge=chat_judge)
    on_topic = lru_cache(1)(lambda topic: Summarizer(models(replace(common, topic=topic)), frame))
    wholes = _with_checked_ratings(wholes, on_topic(common.topic))
    by_column = is_list or len(wholes) > 1
    parts = wholes
    if rows is not None:
        for whole in wholes.values():
            if column := whole.settings.coded_column:  # so that an error counts the file's rows, and not a part's
                read_marks(whole.comments, column, frame)
        parts = {
            f"{column}: {value}" if by_column else value: part
            for column, whole in wholes.items()
            for value, part in split(whole, rows)
        }
    is_part = len(wholes) > 1 or rows is not None
    summaries = {}
    for name, part in (parts if "topic" in inherited else with_own_topics(parts)).items():
        summary = on_topic(part.settings.topic)(part.comments, allow_few=is_part or is_list, is_part=is_part)
        summaries[name] = _as_part(summary, part, frame.saved)
    return summaries


def _check_one_is_coded(questions: Sequence[str], coded_column: str | None) -> None:
    if coded_column and len(questions) > 1:
        raise KpaError(
            f"--coded-column {coded_column} holds the codes of one question, and this run counts {listed(questions)}. "
            "Name that one alone with --text-column, and count the others in another run."
        )


def _table(comments: Any, text_columns: Sequence[str], sheet: str | int | None) -> Table:
    if isinstance(comments, Table):
        return comments
    if isinstance(comments, str | Path):
        return read_table(comments, text_column=next(iter(text_columns), None), sheet=sheet)
    if sheet is not None:
        raise KpaError("sheet is for a workbook's path, and these comments are not a file. Leave it out.")
    return table_of(comments)


def _read_columns(table: Table, names: Sequence[str], settings: Settings, split_by: str | None) -> dict[str, Part]:
    kept = blanked(table, select_rows(table, settings.where).dropped)
    wholes = {}
    for column in text_columns(kept, names, settings):
        own = for_column(settings, kept, column)
        wholes[column] = Part(read_comments(table, own), own)
    if split_by is None:
        warn_of_unused_sides(kept, wholes, own)
    return wholes


def _for_their_languages(wholes: dict[str, Part]) -> dict[str, Part]:
    """With the multilingual model, and a note, if much is in other languages. One model serves the whole file."""
    if not any(whole.comments.is_multilingual for whole in wholes.values()):
        return wholes
    note = "Many comments are not in English, so the multilingual model was used."
    return {
        column: Part(
            replace(whole.comments, notes=(*whole.comments.notes, note)), replace(whole.settings, model=MULTILINGUAL)
        )
        for column, whole in wholes.items()
    }


def _with_checked_ratings(wholes: dict[str, Part], summarizer: Summarizer) -> dict[str, Part]:
    """One reading for the file, however it is split."""
    all_comments = [whole.comments for whole in wholes.values()]
    sentiment = Sentiment(summarizer.models.reader(english=all(one.language == ENGLISH for one in all_comments)))
    readable = [comments for comments in all_comments if sentiment.reads(comments.language)]
    if (ratings := all_comments[0].ratings) is None:
        return wholes
    ratings = on_earlier_scale(ratings, summarizer.settings, summarizer.frame.saved)
    if sum(one.count for one in readable) >= MIN_COMMENTS:
        sentences = (sentence for comments in readable for sentence in comments.sentence_texts())
        ratings = checked(ratings, sentences, sentiment.values)
    return {column: replace(whole, comments=whole.comments.rated(ratings)) for column, whole in wholes.items()}


def _as_part(summary: Summary, part: Part, saved: Result | None) -> Summary:
    settings = replace(summary.settings, text_column=part.settings.text_column, question=part.settings.question)
    summary = replace(summary, settings=settings, input_rows=part.input_rows)
    return with_wave_notes(summary, saved) if saved else summary
