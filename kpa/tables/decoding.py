"""From a file's bytes to its text, in whichever encoding it was saved."""

import codecs
import re

from kpa.errors import KpaError
from kpa.tables.advice import warn

# UTF-32 comes first because its little-endian mark begins with that of UTF-16.
_WIDE_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_WESTERN = "cp1252"
_LEGACY = [_WESTERN, "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp874", "mac_roman"]
_LEGACY += ["cp932", "gb18030", "big5", "cp949"]
_WESTERN_ALLOWANCE = 0.05  # how much messier cp1252 may read than the best guess, and still win
_SAMPLE_BYTES = 100_000
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a]")
_BINARY_CONTROL_SHARE = 0.05
_ESCAPED_BYTE = re.compile("[\udc80-\udcff]")
_PRICE = re.compile(rb"(?<![\x80-\xff])[\x80\xa3](?= ?\d)|(?:(?<=\d)|(?<=\d ))\x80")  # € or £, which misleads a guess
_SAVE_AS_UTF8 = "Save it as UTF-8 (in Excel: CSV UTF-8)."


def decode(data: bytes) -> str:
    """The text of a file, without a byte-order mark and with `\\n` for every line end."""
    wide = _wide_encoding(data)
    try:
        text = data.decode(wide) if wide else _decode_narrow(data)
    except UnicodeDecodeError as error:
        raise KpaError(f"it is not valid {error.encoding} at byte {error.start}. {_SAVE_AS_UTF8}") from None
    sample = text[:_SAMPLE_BYTES]
    if len(_CONTROL.findall(sample)) > max(1, _BINARY_CONTROL_SHARE * len(sample)):
        raise KpaError("it is not text, a workbook, SPSS or Parquet. Export the comments as CSV.")
    return unify_line_ends(text.lstrip("\ufeff"))


def unify_line_ends(text: str) -> str:
    """The text with `\\n` for Windows and old Mac line ends."""
    return re.sub(r"\r\r?\n|\r", "\n", text) if "\r" in text else text


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _WIDE_MARKS.items():
        if data.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows in the zero half of every space, digit and line end.
    sample = data[:_SAMPLE_BYTES]
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if abs(even - odd) > max(1, len(sample) / 20):
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _decode_narrow(data: bytes) -> str:
    text = data.decode("utf-8", "surrogateescape")
    stray = len(_ESCAPED_BYTE.findall(text))
    if not stray:
        return text
    well_formed = len(text) - len(text.encode("ascii", "ignore")) - stray
    if well_formed >= stray:  # UTF-8 with a few bytes pasted in from Windows is still UTF-8
        return _ESCAPED_BYTE.sub(_as_western, text)
    if (encoding := _legacy_encoding(data)) == _WESTERN:
        return data.decode(_WESTERN, "replace")
    warn(f"The file is not UTF-8 and was read as {encoding}. Are letters wrong? {_SAVE_AS_UTF8}")
    return data.decode(encoding)


def _as_western(escaped: re.Match[str]) -> str:
    return escaped[0].encode("ascii", "surrogateescape").decode(_WESTERN, "replace")


def _legacy_encoding(data: bytes) -> str:
    """Western text reads as well in several code pages, so cp1252 wins unless it reads badly."""
    from charset_normalizer import from_bytes

    telling = b"\n".join(line for line in _PRICE.sub(b"", data).splitlines() if not line.isascii())
    guesses = from_bytes(telling, cp_isolation=_LEGACY, preemptive_behaviour=False)
    best = guesses.best()
    if best is None or not telling:
        return _WESTERN
    close = (guess for guess in guesses if guess.chaos <= best.chaos + _WESTERN_ALLOWANCE)
    return _WESTERN if any(_WESTERN in guess.could_be_from_charset for guess in close) else best.encoding
