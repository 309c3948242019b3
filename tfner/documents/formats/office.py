"""Word, PowerPoint and Excel, of any age, through office-oxide."""

import fnmatch
from collections import defaultdict
from collections.abc import Iterator
from typing import Literal
from zipfile import ZipFile

import msgspec
import office_oxide

from tfner.documents.formats import sheets
from tfner.documents.formats.markup import parse_member
from tfner.documents.parts import DAMAGED, PASSWORD, SCAN, Gap, Part, Unreadable, passages

Format = Literal["docx", "doc", "pptx", "ppt", "xlsx", "xls"]

_MASTER_TITLE = "Slide Master"  # of a last section, with the text that the slides share
_NOTES_MARGINS = {"hdr": "header", "ftr": "footer"}


class _Element(msgspec.Struct):
    """As much of office-oxide's tree as holds text. Its plain text says nothing of places."""

    type: str = ""
    text: str = ""
    author: str = ""
    marker: str = ""
    content: "list[_Element] | str" = []  # a string in a block of code
    rows: "list[_Element]" = []
    cells: "list[_Element]" = []
    items: "list[_Element]" = []
    nested: "_Element | None" = None


class _Section(msgspec.Struct):
    """A slide, a sheet, or a run of pages."""

    title: str = ""
    elements: list[_Element] = []
    speaker_notes: list[_Element] = []
    header: _Element | None = None
    first_page_header: _Element | None = None
    even_page_header: _Element | None = None
    footer: _Element | None = None
    first_page_footer: _Element | None = None
    even_page_footer: _Element | None = None


class _Metadata(msgspec.Struct):
    text_truncated: bool = False
    warnings: list[str] = []


class _OfficeTree(msgspec.Struct):
    metadata: _Metadata
    sections: list[_Section]


def read(data: bytes, format: Format) -> Iterator[Part]:
    if format.startswith("xls"):
        try:
            yield from sheets.read(data)
        except Unreadable:
            _open(data, format)  # calamine takes an .xls with a password for a damaged one
            raise
        yield from _around_cells(_open(data, format)[0])
        return
    document, has_pictures = _open(data, format)
    if document.metadata.text_truncated:
        yield Gap("", f"a part of {DAMAGED}")
    places = {"": document.sections}
    if format.startswith("ppt"):
        places = {f"slide={n}": [section] for n, section in enumerate(document.sections, 1)}
        if places and document.sections[-1].title == _MASTER_TITLE:
            places["master"] = places.popitem()[1]
    found = [part for place in places for part in passages(place, _paragraphs(places[place]))]
    yield from found
    if not any(passage.text for passage in found) and has_pictures:
        yield Gap("", SCAN)


def _open(data: bytes, format: Format) -> tuple[_OfficeTree, bool]:
    try:
        with office_oxide.Document.from_bytes(data, format) as opened:
            tree = opened.to_ir_json()
    except office_oxide.OfficeOxideError as error:
        raise Unreadable(PASSWORD if "password" in str(error) else DAMAGED) from None
    return msgspec.json.decode(tree, type=_OfficeTree), '"type":"image"' in tree


def notes_margins(archive: ZipFile) -> Iterator[Part]:
    """The headers and footers of a presentation's notes, which office-oxide leaves out."""
    found: dict[str, list[str]] = defaultdict(list)
    for name in fnmatch.filter(archive.namelist(), "ppt/notesSlides/*.xml"):
        for holder in parse_member(archive, name).iter("{*}ph"):
            if margin := _NOTES_MARGINS.get(holder.get("type")):
                shape = next(holder.iterancestors("{*}sp"))
                found[margin] += ("".join(p.itertext("{*}t")) for p in shape.iter("{*}p"))
    return passages("", found)


def _around_cells(document: _OfficeTree) -> Iterator[Part]:
    """The tree stops at 10,000 rows, so the cells themselves are not taken from it."""
    if any("unreadable" in warning for warning in document.metadata.warnings):
        yield Gap("", f"a part of {DAMAGED}")
    for section in document.sections:
        section.elements = [e for e in section.elements if e.type not in ("table", "paragraph")]
        found = _paragraphs([section])
        found["drawings"] = found.pop("")
        yield from passages(f"sheet={section.title}", found)


def _paragraphs(sections: list[_Section]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = defaultdict(list, {"": []})
    for section in sections:
        for element in section.elements:
            if element.type == "endnote" and element.marker not in ("", "endnote"):
                # The tree holds a comment as an endnote with a marker of its own.
                found["comments"] += [element.author, _text(element)]
            else:
                is_note = element.type in ("footnote", "endnote")
                found["footnotes" if is_note else ""].append(_text(element))
        found["notes"] += map(_text, section.speaker_notes)
        for field in section.__struct_fields__:
            if field.endswith(("header", "footer")) and (margin := getattr(section, field)):
                found[field.rpartition("_")[2]].append(_text(margin))
    return found


def _text(node: _Element) -> str:
    if node.type == "line_break":
        return "\n"
    if node.text or isinstance(node.content, str):
        return node.text or str(node.content)
    if node.cells:  # an empty one keeps its place, so that each stays under its heading
        return "\t".join(map(_text, node.cells))
    children = [*node.content, *node.rows, *node.items, *filter(None, [node.nested])]
    if node.type in ("paragraph", "heading"):
        return "".join(map(_text, children)).strip()
    return "\n\n".join(filter(str.strip, map(_text, children)))
