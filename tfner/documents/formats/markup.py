"""The XML within an Office or OpenDocument file, and the HTML of a mail, through lxml."""

import re
from zipfile import ZipFile

from lxml import etree

_BLOCKS = frozenset(
    """address article blockquote center dd div dt footer h1 h2 h3 h4 h5 h6 header hr li ol p pre
    section table td th tr ul""".split()
)


def parse_member(archive: ZipFile, name: str) -> etree._Element:
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True
    )
    with archive.open(name) as member:
        return etree.parse(member, parser).getroot()


def shown_text(html: str) -> str:
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, target=_Collector())
    return str(etree.fromstring(html.encode(errors="replace") or b" ", parser))


class _Collector:
    """It takes events, since a tree would end at </html> or at a depth that long threads reach."""

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._is_hidden = self._keeps_lines = False

    def start(self, tag: str, attributes: object) -> None:
        self._is_hidden = tag in ("script", "style", "title")
        self._keeps_lines |= tag == "pre"
        self._pieces.append("\n" if tag == "br" else "\n\n" if tag in _BLOCKS else "")

    def end(self, tag: str) -> None:
        self._is_hidden = False
        self._keeps_lines &= tag != "pre"
        self._pieces.append("\n\n" if tag in _BLOCKS else "")

    def data(self, text: str) -> None:
        if not self._is_hidden:
            self._pieces.append(text if self._keeps_lines else re.sub(r"\s+", " ", text))

    def close(self) -> str:
        lines = map(str.strip, "".join(self._pieces).split("\n"))
        return re.sub("\n{3,}", "\n\n", "\n".join(lines)).strip()
