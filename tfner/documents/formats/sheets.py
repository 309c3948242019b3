"""The cells of Excel and OpenDocument workbooks, through calamine."""

import io
from collections.abc import Iterator

from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum

from tfner.documents.parts import DAMAGED, PASSWORD, Gap, Part, Sheet, Unreadable


def read(data: bytes) -> Iterator[Part]:
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    except CalamineError as error:
        raise Unreadable(_cause(error)) from None
    for about in workbook.sheets_metadata:
        if about.typ != SheetTypeEnum.WorkSheet:
            continue
        place = f"sheet={about.name}"
        try:
            sheet = workbook.get_sheet_by_name(about.name)
        except CalamineError as error:
            yield Gap(place, _cause(error))
        else:
            if sheet.height:
                yield Sheet(place, (list(map(_shown, row)) for row in sheet.iter_rows()))


def _cause(error: CalamineError) -> str:
    if "limit exceeded" in str(error):
        return "its cells span over the limit of 100 million. Clear the stray ones at its far end"
    return PASSWORD if isinstance(error, PasswordError) else DAMAGED


def _shown(value: object) -> str:
    if not isinstance(value, float):
        return str(value)
    # A spreadsheet shows 15 digits, but a card's number has more.
    return f"{value:.0f}" if value.is_integer() and abs(value) < 1e20 else f"{value:.15g}"
