"""`--coded-column`: coding that was done elsewhere, taken as the analyst's decisions."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from scipy.special import expit

from kpa.coding.fitting import Fitter
from kpa.coding.heads import ANALYST, Answer
from kpa.errors import KpaError
from kpa.frame.codebook import split_cell
from kpa.frame.decisions import Marks, comment_key
from kpa.frame.editing import CodeFrame, Entry
from kpa.frame.steps import with_answers
from kpa.frame.tree import subtree_codes
from kpa.pipeline.comments import Comments
from kpa.pipeline.deciding import Sentences
from kpa.tables.table import fold

# Fitting is cubic in the answers. So a head learns in rounds, each time from the comments that it has most wrong.
ROUNDS, ANSWERS_IN_A_ROUND = 4, 75


def read_marks(comments: Comments, column: str, frame: CodeFrame) -> Marks:
    """A coded comment has the codes in its cell, or in that of a copy, and no other but those above them.

    Where the column uses no code under one, it was not coded so finely, and says nothing of the codes under that one.
    Nor does it say anything of a code that was added after it was first read, until it uses that.
    """
    if not (key_points := frame.key_points):
        raise KpaError(f"--coded-column needs the codes that column {column!r} uses. Supply them with --key-points.")
    names: dict[str, list[str]] = defaultdict(list)
    for point in key_points:
        names[fold(point.text)].append(point.code)
    names |= {fold(point.code): [point.code] for point in key_points}
    skipped, given = {skip.row for skip in comments.skipped}, defaultdict(set)
    for row, cell in enumerate(comments.columns[column]):
        for name in () if row in skipped else [cell] if fold(cell) in names else split_cell(cell):
            # A column of numbers with gaps is written with decimals.
            codes = names.get(fold(name)) or names.get(name.removesuffix(".0"), [])
            if len(codes) != 1:
                problem = f"is the label of {' and '.join(codes)}" if codes else "is no key point's code or label"
                raise KpaError(
                    f"{name!r}, in data row {row + 1} of column {column!r}, {problem}. "
                    "Write one of the supplied codes there, with | between several."
                )
            given[comment_key(comments.texts[row])].add(codes[0])
    subtrees, used = subtree_codes(key_points), set().union(*given.values())
    finer = {code: below for code, *below in subtrees if used.isdisjoint(below)}
    known = {code for said in frame.decisions.imported.values() for code in said}
    later = {code for code, *_ in subtrees if known and code not in known and code not in used}

    def marks(own: set[str]) -> dict[str, bool]:
        unsaid = later | {point for code in own for point in finer.get(code, ())}
        unsaid |= {code for code, *below in subtrees if not own.isdisjoint(below)}
        return {code: code in own for code, *_ in subtrees if code in own or code not in unsaid}

    return {key: marks(own) for key, own in sorted(given.items())}


def without_cleared(frame: CodeFrame, marks: Marks, column: str) -> CodeFrame:
    """For a recount: forget the coding of each comment whose cell is now empty. What a review decided stands."""
    old, saved = frame.decisions, frame.saved
    if saved is None or saved.settings.coded_column != column:
        return frame
    cleared = {comment_key(text) for text, cell in zip(saved.texts, saved.columns[column], strict=True) if cell.strip()}
    cleared -= marks.keys()

    def forgotten(entry: Entry) -> Entry:
        answered = {answer.text for head in entry.heads for answer in head.answers if answer.by == ANALYST}
        gone = {key for key in cleared & answered if entry.point.code not in old.taught.get(key, {})}
        return with_answers(entry, [], withdrawn=gone) if gone else entry

    imported = {key: said for key, said in old.imported.items() if key not in cleared}
    return replace(frame, entries=tuple(map(forgotten, frame.entries)), decisions=replace(old, imported=imported))


def with_marks(frame: CodeFrame, marks: Marks, comments: Comments, fitter: Fitter) -> CodeFrame:
    """The heads learn what is new to them, and forget what is no longer said. What a review decided stands."""
    old, corpus, sentences = frame.decisions, fitter.corpus, Sentences(comments.sentences, fitter.corpus.places)
    # Copies of a comment may answer different questions, and the order of rows must not choose among them.
    spans = sorted(
        comments.sentences, key=lambda span: comments.row_questions[span.row] if comments.row_questions else ""
    )
    rows = {comment_key(comments.texts[span.row]): span.row for span in spans}
    decisions = replace(old, imported=old.imported | marks)

    def learned(entry: Entry) -> Entry:
        code, answers, unsaid = entry.point.code, {}, []
        for key, said in marks.items():
            is_reviewed = code in old.taught.get(key, {}) or code in old.audited.get(key, {})
            if is_reviewed or said.get(code) == old.imported.get(key, {}).get(code):
                continue
            if code not in said:
                unsaid.append(key)
            else:
                own = sentences.of_row(rows[key])
                texts, question = tuple(corpus.texts[at] for at in own), corpus.questions[own[0]]
                answers[rows[key]] = Answer(key, float(said[code]), ANALYST, question, texts)
        entry = with_answers(entry, [], withdrawn=unsaid) if unsaid else entry
        return _taught_in_rounds(entry, answers, fitter, sentences)

    return replace(frame, entries=tuple(map(learned, frame.entries)), decisions=decisions)


def _taught_in_rounds(entry: Entry, answers: Mapping[int, Answer], fitter: Fitter, sentences: Sentences) -> Entry:
    """`answers` are by row."""
    left = list(answers)
    for _ in range(ROUNDS):
        if len(left) > ANSWERS_IN_A_ROUND:
            logits = np.max([fitter.logits(fitter.fit(head)) for head in entry.heads], axis=0)
            chances = sentences.by_row(expit(logits))
            left.sort(key=lambda row, chances=chances: -abs(answers[row].value - chances[row]))  # type: ignore[misc]
        if left:
            entry = with_answers(entry, [answers[row] for row in left[:ANSWERS_IN_A_ROUND]])
        left = left[ANSWERS_IN_A_ROUND:]
    return entry
