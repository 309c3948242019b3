"""Zip and OLE files. What they hold says which format they are."""

import io
import re
from collections.abc import Iterator
from zipfile import BadZipFile, ZipFile, ZipInfo
from zlib import error as ZlibError

from olefile import OleFileIO

from tfner.documents.folders import is_housekeeping
from tfner.documents.formats import office, opendocument, outlook, sheets
from tfner.documents.limits import MAX_FILE_SIZE, TOO_LARGE, Budget
from tfner.documents.parts import DAMAGED, PASSWORD, Attachment, Gap, Part, Unreadable

_OFFICE_FOLDERS: dict[str, office.Format] = {"word": "docx", "ppt": "pptx", "xl": "xlsx"}
_OFFICE_STREAMS: dict[str, office.Format] = {
    "WordDocument": "doc",
    "PowerPoint Document": "ppt",
    "Workbook": "xls",
    "Book": "xls",
}
_ENCRYPTED_FLAG = 1
# A file that was dropped into a document: its size, name, two paths and size, and then its bytes.
_DROPPED_FILE = re.compile(rb".{6}([^\0]*)\0[^\0]*\0.{8}[^\0]*\0(.{4})", re.DOTALL)


def read_zip(data: bytes, budget: Budget) -> Iterator[Part]:
    archive = ZipFile(io.BytesIO(data))
    size = sum(member.file_size for member in archive.infolist())
    budget.spend(size)
    if size > MAX_FILE_SIZE:
        raise Unreadable(TOO_LARGE)
    names = archive.namelist()
    folders = [folder for name in names if (folder := name.partition("/")[0]) in _OFFICE_FOLDERS]
    if "xl/workbook.bin" in names:
        yield from sheets.read(data)
    elif "[Content_Types].xml" in names and folders:
        yield from office.read(data, _OFFICE_FOLDERS[folders[0]])
        yield from office.notes_margins(archive)
        yield from _embedded(archive)
    elif "mimetype" in names and b"opendocument" in archive.read("mimetype"):
        yield from opendocument.read(data, archive)
    else:
        for member in archive.infolist():
            if not member.is_dir() and not any(map(is_housekeeping, member.filename.split("/"))):
                yield _member(archive, member, member.filename)


def _member(archive: ZipFile, member: ZipInfo, place: str, is_shown: bool = False) -> Part:
    if member.flag_bits & _ENCRYPTED_FLAG:
        return Gap(place, PASSWORD)
    try:
        with archive.open(member) as stream:
            return Attachment(place, stream.read(member.file_size + 1), is_shown=is_shown)
    except NotImplementedError:
        return Gap(place, "it is packed by an unknown method")
    except (BadZipFile, ZlibError):
        return Gap(place, DAMAGED)


def _embedded(archive: ZipFile) -> Iterator[Part]:
    """The files within an Office file, less the workbooks behind its charts, which were read."""
    links = (name for name in archive.namelist() if "/charts/_rels/" in name)
    of_charts = b"".join(map(archive.read, links))
    for member in archive.infolist():
        name = member.filename.partition("/embeddings/")[2]
        if name and f"/{name}".encode() not in of_charts:
            yield _member(archive, member, name, is_shown=True)


def read_ole(data: bytes) -> Iterator[Part]:
    ole = OleFileIO(io.BytesIO(data))
    formats = [format for stream, format in _OFFICE_STREAMS.items() if ole.exists(stream)]
    wrapped = list(filter(ole.exists, ("CONTENTS", "Package")))
    if ole.exists("EncryptedPackage") or ole.exists("EncryptedSummary"):
        raise Unreadable(PASSWORD)
    if formats:
        yield from office.read(data, formats[0])
    elif ole.exists("__properties_version1.0"):
        yield from outlook.read(ole)
    elif wrapped:
        yield Attachment("", ole.openstream(wrapped[0]).read(), is_shown=True)
    elif ole.exists("\1Ole10Native"):
        yield from _dropped_file(ole.openstream("\1Ole10Native").read())
    elif not (ole.parsing_issues or ole.exists("Equation Native")):
        raise Unreadable("it is in an unknown binary format")
    # olefile gives empty streams for what a file has lost, and only notes that it did.
    if any(
        re.search("incomplete|out of range|less than", str(why)) for _, why in ole.parsing_issues
    ):
        raise Unreadable(DAMAGED)


def _dropped_file(data: bytes) -> Iterator[Part]:
    if not (found := _DROPPED_FILE.match(data)) or data[4:6] != b"\2\0":
        yield Attachment("", data[4:], is_shown=True)
    else:
        content = data[found.end() :][: int.from_bytes(found[2], "little")]
        yield Attachment(found[1].decode("cp1252", "replace"), content, is_shown=True)
