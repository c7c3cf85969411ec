"""Answers that ignore their question, to teach that "How was the parking?" does not lend "Parking" to every answer."""

import random
from collections import Counter
from dataclasses import replace

from kpa.data.coded_texts import CodedFrame, CodedText, deal
from kpa.data.frame_files import reply_surveys
from kpa.data.groups import Group

STRAYS, CODES = 6, 3  # for each question
LEAST_WORDS = 3  # a shorter answer may fit any question


def stray_groups(split: str) -> list[Group]:
    """For each question of `written_replies`, its commonest codes against answers of other surveys. None match."""
    surveys, chance = reply_surveys("written_replies", split), random.Random(0)
    answers = [[text.text for frame in survey for text in frame.texts] for survey in surveys]
    groups = []
    for survey, own in zip(surveys, answers, strict=True):
        others = [text for texts in answers if texts is not own for text in texts if len(text.split()) >= LEAST_WORDS]
        for frame in survey:
            groups += deal(_with_strays(frame, chance.sample(others, min(STRAYS, len(others)))), 1)
    return groups


def _with_strays(frame: CodedFrame, strays: list[str]) -> CodedFrame:
    uses = Counter(code for text in frame.texts for code in text.marks)
    commonest = sorted(frame.codes, key=lambda code: -uses[code.code])[:CODES]
    texts = [CodedText(f"stray {row}", text, {}) for row, text in enumerate(strays)]
    return replace(frame, codes=commonest, texts=texts)
