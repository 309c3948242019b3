"""OpenDocument text, slides, drawings and workbooks, through lxml."""

from collections import defaultdict
from collections.abc import Iterator
from zipfile import ZipFile

from lxml import etree

from tfner.documents.formats import sheets
from tfner.documents.formats.markup import parse_member
from tfner.documents.parts import PASSWORD, SCAN, Gap, Part, Unreadable, passages

# These stand in the middle of other text, which must read on past them.
_ASIDES = {"note-body": "footnotes", "annotation": "comments", "notes": "notes"}
_BOXES = ("frame", "custom-shape")
_FILLED_IN = ("note-citation", "page-number", "page-count", "sheet-name")  # by the program
_JOINTS = {"table-row": "\t", "table-cell": "\n\n", "covered-table-cell": ""}
_SPACES = {"s": " ", "tab": "\t", "line-break": "\n"}


def read(data: bytes, archive: ZipFile) -> Iterator[Part]:
    names = archive.namelist()
    if "META-INF/manifest.xml" in names and b"encryption-data" in archive.read(
        "META-INF/manifest.xml"
    ):
        raise Unreadable(PASSWORD)
    body = parse_member(archive, "content.xml").find("{*}body")[0]
    found: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    if is_workbook := _name(body) == "spreadsheet":
        yield from sheets.read(data)
        for table in body.iterfind("{*}table"):
            place = f"sheet={table.get(f'{{{table.nsmap[table.prefix]}}}name')}"
            for extra in table.iter("{*}annotation", *(f"{{*}}{box}" for box in _BOXES)):
                _collect(extra, found[place], "drawings")
    elif pages := body.findall("{*}page"):
        for number, page in enumerate(pages, 1):
            _collect(page, found[f"slide={number}"], "")
        found[""]["header"] += (header.text or "" for header in body.iterfind("{*}header-decl"))
        found[""]["footer"] += (footer.text or "" for footer in body.iterfind("{*}footer-decl"))
    else:
        _collect(body, found[""], "")
    if "styles.xml" in names:
        for shared in parse_member(archive, "styles.xml").iterfind(
            "{*}master-styles/{*}master-page/*"
        ):
            if _name(shared).startswith(("header", "footer")):
                _collect(shared, found[""], _name(shared).partition("-")[0])
            elif _name(shared) in _BOXES and not any(
                key.endswith("}class") for key in shared.attrib
            ):
                _collect(shared, found[""], "master")  # one with a class is a placeholder
    parts = [part for place in found for part in passages(place, found[place])]
    yield from parts
    has_pictures = body.find(".//{*}image") is not None
    if has_pictures and not is_workbook and not any(part.text for part in parts):
        yield Gap("", SCAN)


def _name(element: etree._Element) -> str:
    return str(element.tag).rpartition("}")[2]


def _collect(element: etree._Element, found: dict[str, list[str]], place: str) -> None:
    """Adds each paragraph in `element` to `found`, under `place` or that of its aside."""
    name = _name(element)
    if name in ("p", "h", "creator"):
        paragraphs = found[place]
        position = len(paragraphs)  # ahead of the boxes that it holds
        paragraphs.insert(position, _inline(element, found, place))
    elif name != "tracked-changes":
        position = len(found[place])
        for child in element:
            _collect(child, found, _ASIDES.get(name, place))
        if name in _JOINTS:
            found[place][position:] = [_JOINTS[name].join(found[place][position:])]


def _inline(element: etree._Element, found: dict[str, list[str]], place: str) -> str:
    pieces = [element.text or ""]
    for child in element:
        name = _name(child)
        if name in _ASIDES or child.prefix == "draw":
            _collect(child, found, place)
        elif name not in _FILLED_IN:
            pieces.append(_SPACES.get(name) or _inline(child, found, place))
        pieces.append(child.tail or "")
    return "".join(pieces)
