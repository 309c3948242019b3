"""PDF, through PDFium: each page with its comments and filled fields, and the attachments."""

import ctypes
import re
import threading
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import closing
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from tfner.documents.parts import (
    DAMAGED,
    PASSWORD,
    SCAN,
    Attachment,
    Gap,
    Part,
    Unreadable,
    passages,
)

_PDFIUM = threading.Lock()  # it must never run in two threads at once, even on different files
# A scan often has a little true text: a page number, a stamp, or the scanner's name.
_STAMP_LETTERS = 40
_SCAN_SHARE = 0.6  # of the page's area
_OUTLINED_LETTERS = 100  # so many drawn shapes, with no text, are text that was turned to curves
_WRITTEN_FIELDS = (
    raw.FPDF_FORMFIELD_TEXTFIELD,
    raw.FPDF_FORMFIELD_COMBOBOX,
    raw.FPDF_FORMFIELD_LISTBOX,
)

_find_unmapped = re.compile("[\0-\10\16-\37\ue000-\uf8ff\ufffd]").findall
_LINE_END_HYPHEN = re.compile("[\2\ufffe](?=(.?))")
_LIGATURE = re.compile("[\ufb00-\ufb06]")


def read(data: bytes) -> Iterator[Part]:
    with _PDFIUM:
        parts = list(_parts(data))
    return iter(parts)


def _parts(data: bytes) -> Iterator[Part]:
    try:
        document = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        is_locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise Unreadable(PASSWORD if is_locked else DAMAGED) from None
    with closing(document):
        if b"%%EOF" not in data.rstrip(b"\0")[-4096:]:  # PDFium opens what is left in silence
            yield Gap("", DAMAGED)
        if document.get_formtype() == raw.FORMTYPE_XFA_FULL:
            yield Gap("", "it is an XFA form, which only Adobe's readers show. Print it to PDF")
        elif document.get_formtype() == raw.FORMTYPE_ACRO_FORM:
            document.init_forms()  # this build of PDFium has no JavaScript
        pages = [part for index in range(len(document)) for part in _page(document, index)]
        is_scan = all(isinstance(part, Gap) and part.cause == SCAN for part in pages)
        yield from [Gap("", SCAN)] if pages and is_scan else pages
        if not pages and not document.count_attachments():
            yield Gap("", "its pages are blank, or damaged")
        for index in range(document.count_attachments()):
            attachment = document.get_attachment(index)
            try:
                yield Attachment(attachment.get_name(), bytes(attachment.get_data()))
            except pdfium.PdfiumError:
                yield Gap(attachment.get_name(), DAMAGED)


def _page(document: pdfium.PdfDocument, index: int) -> Iterator[Part]:
    place = f"page={index + 1}"
    try:
        with closing(document[index]) as page:
            text = _as_written(page.get_textpage().get_text_range())
            letters = len("".join(text.split()))
            if 3 * len(_find_unmapped(text)) > letters > _STAMP_LETTERS:
                yield Gap(place, "its fonts do not say which letters they draw. Run OCR on it")
            elif letters < _STAMP_LETTERS and _is_picture(page, letters):
                yield Gap(place, SCAN)
            found = passages(place, {"": [text], **_annotations(page)})
            yield from (passage for passage in found if passage.text)
    except pdfium.PdfiumError:
        yield Gap(place, DAMAGED)


def _as_written(text: str) -> str:
    """PDFium joins a word that a line's end broke, and leaves a mark for the hyphen."""
    text = _LINE_END_HYPHEN.sub(lambda found: "" if found[1].islower() else "-", text)
    text = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    return text.replace("\r\n", "\n")


def _is_picture(page: pdfium.PdfPage, letters: int) -> bool:
    objects = list(page.get_objects())
    images = [item for item in objects if item.type == raw.FPDF_PAGEOBJ_IMAGE]
    if not letters:
        return bool(images) or len(objects) > _OUTLINED_LETTERS
    boxes = (_outermost(image).get_bounds() for image in images)
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return area > _SCAN_SHARE * page.get_width() * page.get_height()


def _outermost(item: pdfium.PdfObject) -> pdfium.PdfObject:
    """Within a group, an object's bounds are not in the page's units."""
    return _outermost(item.container) if item.container else item


def _annotations(page: pdfium.PdfPage) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {"comments": [], "fields": []}
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        subtype = raw.FPDFAnnot_GetSubtype(annotation)
        if subtype == raw.FPDF_ANNOT_WIDGET and page.formenv:
            if raw.FPDFAnnot_GetFormFieldType(page.formenv, annotation) in _WRITTEN_FIELDS:
                value = _string(raw.FPDFAnnot_GetFormFieldValue, page.formenv, annotation)
                found["fields"].append(value)
        elif subtype not in (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP):
            author, contents, value = (
                _string(raw.FPDFAnnot_GetStringValue, annotation, key)
                for key in (b"T", b"Contents", b"V")
            )
            found["comments"] += [author, contents] if contents else []
            # Merging PDFs often keeps the fields and loses the form. These two are check boxes.
            found["fields"] += [value] if value not in ("Off", "Yes") else []
        raw.FPDFPage_CloseAnnot(annotation)
    return found


def _string(getter: Callable[..., int], *arguments: Any) -> str:
    size = getter(*arguments, None, 0)
    buffer = ctypes.create_string_buffer(size)
    getter(*arguments, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), size)
    return buffer.raw[:-2].decode("utf-16-le", "replace")
