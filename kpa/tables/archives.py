"""A file that was packed with gzip or zip, as survey tools send their exports."""

import gzip
import lzma
import zlib
from io import BytesIO
from pathlib import PurePath
from zipfile import BadZipFile, ZipFile

from kpa.errors import KpaError
from kpa.tables import limits
from kpa.tables.table import listed

ZIP_START = b"PK\x03\x04"
GZIP_START = b"\x1f\x8b"

_OFFICE_PARTS = frozenset({"[Content_Types].xml", "mimetype"})


def unpack(data: bytes, name: PurePath) -> tuple[bytes, PurePath]:
    """The content and the name of the file inside; those given, if it is a workbook or isn't packed."""
    if data.startswith(GZIP_START):
        data, name = _gunzip(data), PurePath(name.stem if name.suffix.lower() in (".gz", ".gzip") else name)
    if data.startswith(ZIP_START) and (inner := _unzip(data)):
        data, name = inner
        if data.startswith(ZIP_START) and _unzip(data):
            raise KpaError("it is a zip file inside another. Unpack it first.")
    return data, name


def _gunzip(data: bytes) -> bytes:
    try:
        content = gzip.GzipFile(fileobj=BytesIO(data)).read(limits.MAX_BYTES + 1)
    except (EOFError, OSError, zlib.error):
        raise KpaError("it is a damaged gzip file. Download or pack it again.") from None
    limits.check_size(len(content))
    return content


def _unzip(data: bytes) -> tuple[bytes, PurePath] | None:
    try:
        archive = ZipFile(BytesIO(data))
        limits.check_size(sum(part.file_size for part in archive.infolist()))
        if not _OFFICE_PARTS.isdisjoint(archive.namelist()):
            return None
        # macOS adds hidden files of its own.
        names = [name for name in archive.namelist() if name.rpartition("/")[2][:1] not in ("", ".")]
        if len(names) != 1:
            raise KpaError(f"it is a zip file of {len(names)} files ({listed(names[:5])}). Unpack it, and name one.")
        with archive.open(names[0]) as file:
            return file.read(limits.MAX_BYTES), PurePath(names[0])
    except KpaError:
        raise
    except (BadZipFile, EOFError, OSError, RuntimeError, ValueError, lzma.LZMAError, zlib.error):
        raise KpaError(
            "it is a damaged or password-protected zip file, or no whole xlsx workbook. Unpack it, or save it again."
        ) from None
