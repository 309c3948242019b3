"""The time and memory of indexing a folder of mixed files, some of them damaged.

python -m benchmarks.folder DATA
"""

import argparse
import gzip
import json
import mailbox
import random
import sys
import tempfile
import textwrap
import time
from collections.abc import Callable
from contextlib import closing, suppress
from email.message import EmailMessage
from pathlib import Path

import docx
import pptx
import psutil
import xlsxwriter
from odf.opendocument import OpenDocumentText
from odf.text import P
from reportlab.pdfgen.canvas import Canvas

SIZES = (200, 2000)
SENTENCES = 40  # in a file
DAMAGED_EVERY = 41  # files; it is prime, so that the damage falls on every format
FILES_IN_A_FOLDER = 100


def write_text(path: Path, paragraphs: list[str]) -> None:
    data = "\n\n".join(paragraphs).encode()
    path.write_bytes(gzip.compress(data) if path.suffix == ".gz" else data)


def write_pdf(path: Path, paragraphs: list[str]) -> None:
    canvas = Canvas(str(path))
    lines = [line for paragraph in paragraphs for line in textwrap.wrap(paragraph, 80)]
    for first in range(0, len(lines), 45):
        page = canvas.beginText(60, 780)
        page.textLines(lines[first : first + 45])
        canvas.drawText(page)
        canvas.showPage()
    canvas.save()


def write_docx(path: Path, paragraphs: list[str]) -> None:
    document = docx.Document()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    document.save(str(path))


def write_pptx(path: Path, paragraphs: list[str]) -> None:
    deck = pptx.Presentation()
    for paragraph in paragraphs:
        deck.slides.add_slide(deck.slide_layouts[1]).placeholders[1].text = paragraph
    deck.save(str(path))


def write_xlsx(path: Path, paragraphs: list[str]) -> None:
    with xlsxwriter.Workbook(path, {"strings_to_formulas": False}) as workbook:
        workbook.add_worksheet().write_column(0, 0, paragraphs)


def write_odt(path: Path, paragraphs: list[str]) -> None:
    document = OpenDocumentText()
    for paragraph in paragraphs:
        document.text.addElement(P(text=paragraph))
    document.save(str(path))


def write_rtf(path: Path, paragraphs: list[str]) -> None:
    def escaped(text: str) -> str:
        return "".join(c if " " <= c <= "Z" or "a" <= c <= "z" else f"\\u{ord(c)}?" for c in text)

    path.write_text("{\\rtf1\\ansi " + "\\par\n".join(map(escaped, paragraphs)) + "}")


def _mail(text: str) -> EmailMessage:
    message = EmailMessage()
    message["Subject"] = "Notes"
    message.set_content(text, cte="quoted-printable")
    return message


def write_eml(path: Path, paragraphs: list[str]) -> None:
    """The first paragraph is the body, and the others are in an attached PDF."""
    message = _mail(paragraphs[0])
    write_pdf(path, paragraphs[1:])
    message.add_attachment(path.read_bytes(), "application", "pdf", filename="notes.pdf")
    path.write_bytes(bytes(message))


def write_mbox(path: Path, paragraphs: list[str]) -> None:
    with closing(mailbox.mbox(path)) as box:
        for paragraph in paragraphs:
            box.add(_mail(paragraph))


WRITERS: dict[str, Callable[[Path, list[str]], None]] = {
    "txt": write_text,
    "txt.gz": write_text,
    "pdf": write_pdf,
    "docx": write_docx,
    "pptx": write_pptx,
    "xlsx": write_xlsx,
    "odt": write_odt,
    "rtf": write_rtf,
    "eml": write_eml,
    "mbox": write_mbox,
}


def fill(folder: Path, size: int, sentences: list[str]) -> int:
    """Gives the number of words. A damaged file has lost its second half."""
    chance = random.Random(0)
    words = 0
    for number in range(size):
        suffix = list(WRITERS)[number % len(WRITERS)]
        path = folder / str(number // FILES_IN_A_FOLDER) / f"{number}.{suffix}"
        path.parent.mkdir(exist_ok=True)
        first = chance.randrange(len(sentences) - SENTENCES)
        paragraphs = [" ".join(sentences[at : at + 5]) for at in range(first, first + SENTENCES, 5)]
        words += len(" ".join(paragraphs).split())
        WRITERS[suffix](path, paragraphs)
        if number % DAMAGED_EVERY == 0:
            path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    return words


def measure(folder: Path, index: Path, *flags: str) -> str:
    command = [sys.executable, "-m", "tfner", "tag", str(folder), "--format", "index", *flags]
    peak, start = 0, time.perf_counter()
    with index.open("wb") as output, tempfile.TemporaryFile("w+") as log:
        process = psutil.Popen(command, stdout=output, stderr=log)
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, sum(p.memory_info().rss for p in [process, *process.children()]))
            time.sleep(0.05)
        seconds = time.perf_counter() - start
        log.seek(0)
        summary = log.read().splitlines()[-1]
    names = index.read_bytes().count(b"\n") - 1
    return f"{seconds:.1f} s, {peak / 1e6:.0f} MB in all processes, {names:,} names. {summary}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    news = parser.parse_args().data / "genres" / "test" / "news.jsonl"
    texts = (json.loads(line)["text"] for line in news.read_bytes().splitlines())
    sentences = [f"{part}." for text in texts for part in " ".join(text.split()).split(". ")]
    for size in SIZES:
        with tempfile.TemporaryDirectory() as scratch:
            folder, index = Path(scratch, "files"), Path(scratch, "index.csv")
            folder.mkdir()
            print(f"{size:,} files, {fill(folder, size, sentences):,} words", flush=True)
            print(f"  one core:  {measure(folder, index, '--threads', '1')}", flush=True)
            print(f"  all cores: {measure(folder, index)}", flush=True)


if __name__ == "__main__":
    main()
