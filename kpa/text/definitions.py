"""What a code's definition says of its comments, without what it tells the coder. This knows English only.

A small judge finds "Respondent mentions…" true of any comment, and takes "Do not use for…" as a detail that all lack.
"""

import regex

_TEXT = r"(?:comment|response|answer|statement|mention|reference|remark|quote|text)s?|feedback|anything"
_WRITER = r"(?:respondent|participant|interviewee|commenter)s?"
_PERSON = r"(?:customer|user|employee|student|patient|person)s?|people"
_SAYS = (
    r"(?:mention|say|stat|refer|talk|describ|discuss|express|indicat|report|cit|comment|relat|rais|feel|think|believ)"
    r"(?:e?s|e|r?ed|r?ing)?"
)
_ABOUT = r"that|about|regarding|concerning|to do with|the (?:issue|topic|subject) of"
_USE = (
    r"(?:(?:use|apply|assign) (?:this|the) code|code(?: here)?|this code is (?:used|applied)) "
    r"(?:when(?:ever)?|where|if|for|to)|this code (?:covers|captures|includes|refers to|applies to|is for)"
)
# "Response to complaints" and "People talking on phones" are subjects themselves.
_SPEAKER = (
    rf"(?:(?:the|an?|any|all) )?(?:(?:{_WRITER}|{_TEXT}) (?:(?:that|who|which) )?{_SAYS}(?: (?:{_ABOUT}|to|on))?"
    rf"|(?:{_PERSON}) (?:(?:mention|say)s?(?: that)?|{_SAYS}(?<!ing) (?:that|about))"
    rf"|(?:{_TEXT}) (?:{_ABOUT})|mentions? of|references? to)"
)
_LEAD_IN = regex.compile(
    rf"(?i)(?:(?:(?:{_USE}|(?:use|apply)(?: when| if| for| to)) )?{_SPEAKER}|{_USE}"
    r"|mentions|refers to|relates to|covers|includes|definition:) (?!(?:is|are|was|were)\b)"
)
_INSTRUCTION = regex.compile(
    r"(?i)(?:do not|don['’]t|not to be) (?:(?:used?|apply) (?:for|when|if|this)|code|include|confuse)"
    r"|exclud(?:es?|ing)\b|exclusions?(?: criteria)?:|if (?:in doubt|unsure|unclear)|see (?:also|code)"
    r"|(?:use|code) .*\binstead"
)
_BETWEEN = regex.compile(r"(?<=[.;])\s+(?<!\b(?:e\.g|i\.e|incl|excl)\. )")
_ASIDE = regex.compile(r"(?i) *\((?:not|excl\w*\.?|except) [^()]*\)")


def plain_definition(definition: str) -> str:
    """The first sentence is no instruction, even where it reads as one: "Do not use for work"."""
    first, *others = _BETWEEN.split(_ASIDE.sub("", definition))
    kept = [first, *(sentence for sentence in others if not _INSTRUCTION.match(sentence))]
    return " ".join(sentence[found.end() :] if (found := _LEAD_IN.match(sentence)) else sentence for sentence in kept)
