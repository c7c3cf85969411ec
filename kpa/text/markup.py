"""Text as a person would see it: without the tags, entities and garbled letters that web forms leave in it."""

import html
from bisect import bisect_right
from dataclasses import dataclass
from html.entities import html5

import regex

from kpa.text.garbling import GARBLED, is_garbled, restored

# Only the names of formatting tags count, so "<name>" and "a<b and c>d" stay as they were written. So does `<br>`.
_BLOCKS = "p|div|br|hr|li|ul|ol|dl|dt|dd|h[1-6]|blockquote|pre|table|thead|tbody|tr|td|th|html|head|body|o:p"
_INLINE = "a|b|i|u|s|em|strong|span|font|small|big|sub|sup|strike|del|ins|mark|code|img|center|meta|wbr"
_ATTRIBUTES = r"""(?:\s++[\w:-]++\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'|[^\s<>"']++))*+\s*+/?"""
_NO_CODE = r"(?!(?<=`)<[^<>]*+>`)"
_TARGET = r"\(https?://[^\s()]++\)"
_INVISIBLE = "\u00ad\u200b\u2060\ufeff"
_MARKUP = regex.compile(
    rf"""(?P<block> {_NO_CODE}</?(?:{_BLOCKS}){_ATTRIBUTES}> | &lt;/?(?:p|br|div|li)\ ?/?&gt; | \[/?quote\] )
      | (?P<entity> &(?:amp;)*(?P<name>\#\d{{1,7}};|\#x[0-9a-f]{{1,6}};|[a-z][a-z0-9]{{1,30}};) )
      | {_NO_CODE}</?(?:{_INLINE}){_ATTRIBUTES}> | \[/?[biu]\]
      | \[(?!comment|text|response)(?:\w+\ ){{1,2}}(?:removed|redacted|withheld)\]  # it would read as a complaint
      | <(?P<hidden>style|script){_ATTRIBUTES}>[^<]*+</(?P=hidden)> | <!--(?:[^<>]++|(?<!--)>)*+> | <!doctype[^<>]*+>
      | \*\*(?<![\w*]\*\*)(?=\w) | \*\*(?<=(?:\w{{3}}|[.!?:])\*\*)(?![\w*])  # Markdown's bold, but not "sh**"
      | !\[[^\s\[\]]*+\]{_TARGET} | (?<=\]){_TARGET}  # its image with no caption, and where its link leads
      | [{_INVISIBLE}]""",
    regex.VERBOSE | regex.IGNORECASE,
)
_GARBLED_OR_MARKUP = regex.compile(rf"(?P<garbled>(?-i:{GARBLED}))|{_MARKUP.pattern}", _MARKUP.flags)
_MAY_HOLD_MARKUP = regex.compile(rf"[<&\[\]*{_INVISIBLE}]")


def clean_text(text: str) -> str:
    """A comment or any sentence of it, without markup. Paragraphs become lines, and spaces stay as they are.

    The result is plain text, which a page must still escape.
    """
    return pattern.sub(_shown, text) if (pattern := _pattern_for(text)) else text


@dataclass(frozen=True)
class Cleaned:
    """A text without its markup, and the way back to the text as it was read."""

    text: str
    _starts: list[int]  # where each replacement starts in `text`
    _replaced: list[tuple[int, int, int]]  # its end in `text`, and the start and end of what it replaced

    @classmethod
    def of(cls, source: str) -> "Cleaned":
        starts, replaced, shift = [], [], 0
        for found in pattern.finditer(source) if (pattern := _pattern_for(source)) else ():
            start, length = found.start() - shift, len(_shown(found))
            starts.append(start)
            replaced.append((start + length, *found.span()))
            shift += len(found[0]) - length
        return cls(clean_text(source), starts, replaced)

    def source_span(self, start: int, end: int) -> tuple[int, int]:
        """The least slice of the source that holds `text[start:end]`. It never cuts what was replaced."""
        return self._origin(start)[0], self._origin(end - 1)[1]

    def _origin(self, place: int) -> tuple[int, int]:
        before = bisect_right(self._starts, place)
        end, source_start, source_end = self._replaced[before - 1] if before else (0, 0, 0)
        if place < end:
            return source_start, source_end
        return source_end + place - end, source_end + place - end + 1


def _pattern_for(text: str) -> "regex.Pattern[str] | None":
    """What finds the parts to replace, if there may be any."""
    if is_garbled(text):
        return _GARBLED_OR_MARKUP
    return _MARKUP if _MAY_HOLD_MARKUP.search(text) else None


def _shown(found: "regex.Match[str]") -> str:
    if found.lastgroup == "garbled":
        return restored(found[0]).strip(_INVISIBLE)
    if not found["entity"]:
        return "\n" if found["block"] else ""
    name = found["name"]
    if name.startswith("#") or name in html5:
        return html.unescape(f"&{name}").strip(_INVISIBLE)
    return html5.get(name.lower()) or str(found[0]).replace("&amp;", "&")  # "&NBSP;", or "R&D;"
