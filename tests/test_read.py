"""`tfner.read`: formats, ids, causes and limits.

LibreOffice wrote the files of fixtures/documents, except for locked.docx (msoffcrypto-tool) and
visit.msg (the OLE writer of extract-msg). The other files are written here, by their libraries.
"""

import gzip
import io
import os
import random
import subprocess
import sys
import zipfile
from email.message import EmailMessage

import docx
import pptx
import pytest
import xlsxwriter
from helpers import ROOT
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

import tfner
from benchmarks.folder import WRITERS

FIXTURES = ROOT / "tests" / "fixtures" / "documents"
PARAGRAPHS = ["José Müller left Lisbon.", "Omar Haddad {stayed} & waited."]
PICTURE = Image.new("L", (40, 40))


def read(path, **options):
    """The texts by their ids, and the problems, both without the path."""
    errors = []
    pairs = list(tfner.read(path, on_error=errors.append, **options))
    texts = {name.removeprefix(str(path)): text for text, name in pairs}
    assert len(texts) == len(pairs)
    return texts, [str(error).removeprefix(str(path)) for error in errors]


@pytest.fixture
def saved(tmp_path):
    def save(data, name="file"):
        (tmp_path / name).write_bytes(data)
        return tmp_path / name

    return save


def zipped(**members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def png():
    PICTURE.save(data := io.BytesIO(), "png")
    return data.getvalue()


def mail(body="Hello.", **headers):
    message = EmailMessage()
    for name, value in headers.items():
        message[name] = value
    message.set_content(body, cte="base64")
    return message


@pytest.mark.parametrize("suffix", WRITERS)
def test_each_format_under_any_name(tmp_path, suffix):
    WRITERS[suffix](path := tmp_path / f"a.{suffix}", PARAGRAPHS)
    texts, errors = read(path)
    assert not errors
    assert [sum(text.count(wanted) for text in texts.values()) for wanted in PARAGRAPHS] == [1, 1]
    assert read(path.rename(tmp_path / "A #1.DAT")) == (texts, [])


@pytest.mark.parametrize("suffix", [x for x in WRITERS if x not in ("txt", "mbox")])
def test_a_file_that_was_cut_short(tmp_path, saved, suffix):
    WRITERS[suffix](path := tmp_path / f"a.{suffix}", PARAGRAPHS)
    data = path.read_bytes()
    assert "damaged or cut short" in read(saved(data[: len(data) * 2 // 3], path.name))[1][0]


@pytest.mark.parametrize("suffix", ["docx", "doc", "odt", "rtf"])
def test_all_of_a_letter(suffix):
    assert read(FIXTURES / f"letter.{suffix}") == (
        {
            "": "Jürgen Müller met Анна and 王小明 😀. See the map.\n\nXimena Soto waved.",
            "#header": "Anna Kowalski",
            "#footer": "Daniel Whitfield",
            "#footnotes": "Ask Omar Haddad.",
            "#comments": "Ines Duarte\n\nIs Priya Nair here?",
        },
        [],
    )


def test_rtf_code_pages(saved):
    fonts = rb"{\rtf1\ansi\ansicpg1251{\fonttbl{\f1\fcharset134 Hei;}}"
    body = b"\xc0\xed\xed\xe0 {\\pict\\bin2 }}}{\\f1 \\'cd\r\n\\'f5}\\{x\\}}"
    body = rb"{\b\deleted\revauthdel1 Old \} name}" + body
    assert read(saved(fonts + body)) == ({"": "Анна 王{x}"}, [])


def test_slides(tmp_path):
    deck = pptx.Presentation()
    for name in ("Ana", "Bo"):
        slide = deck.slides.add_slide(deck.slide_layouts[5])
        slide.shapes.title.text = name
    slide.notes_slide.notes_text_frame.text = "Thank Omar"
    slide.notes_slide.shapes.clone_placeholder(deck.notes_master.placeholders[0])
    slide.notes_slide.shapes[-1].text = "By Priya"
    box = slide.shapes.add_textbox(0, 0, 9, 9)
    box.text = "Quill Ltd"
    deck.slide_master.shapes.element.append(box.element)
    deck.save(path := tmp_path / "a.pptx")
    assert read(path)[0] == {
        "#slide=1": "Ana",
        "#slide=2": "Bo",
        "#slide=2#notes": "Thank Omar",
        "#master": "Quill Ltd",
        "#header": "By Priya",
    }
    texts, _ = read(FIXTURES / "talk.odp")
    assert texts["#slide=2#notes"] == "Notes 2 Omar Haddad"
    assert texts["#slide=1#comments"].endswith("Priya") and len(texts) == 5


def test_workbooks(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "a.xlsx") as workbook:
        sheet = workbook.add_worksheet("Calls")
        sheet.write_row("B3", [4539578763621486, "Maria Okafor"])
        sheet.write_comment("B3", "Ask Omar")
        sheet.set_footer("&CDaniel")
        sheet.insert_textbox("F2", "Ximena")
        hidden = workbook.add_worksheet("Long")
        hidden.write_column("A1", ["Ana", *[None] * 10_000, "Priya"])
        hidden.hide()
        workbook.add_worksheet("Empty")
    assert read(path) == (
        {
            "#sheet=Calls": "4539578763621486\tMaria Okafor",
            "#sheet=Calls#comments": "Ask Omar",
            "#sheet=Calls#footer": "Daniel",
            "#sheet=Calls#drawings": "Ximena",
            "#sheet=Long": "Ana",
            "#sheet=Long#row=10001": "Priya",
        },
        [],
    )
    texts, _ = read(FIXTURES / "book.ods")
    assert texts["#sheet=First#comments"] == "Note Omar Haddad"
    assert (texts["#sheet=Hid"], texts["#footer"]) == ("Hidden Priya", "Foot Daniel")


def test_a_column_of_a_workbook():
    texts, errors = read(FIXTURES / "book.ods", column="BODY")
    assert (texts["#sheet=First:1"], len(texts), errors) == ("Maria Okafor\ncalled", 3, [])
    assert "no column 'text'" in read(FIXTURES / "book.ods", column="text")[1][0]
    assert "not a table" in read(FIXTURES / "letter.rtf", column="text")[1][0]


def test_pdf_pages(tmp_path):
    canvas = Canvas(str(path := tmp_path / "a.pdf"))
    text = canvas.beginText(60, 700)
    text.textLines(["It has weak-", "nesses, said Anne-", "Marie Dubois."])
    canvas.drawText(text)
    canvas.drawImage(ImageReader(PICTURE), 0, 0)
    canvas.textAnnotation("Ask Omar", Rect=(9, 9, 30, 30))
    canvas.acroForm.textfield(name="client", value="Priya Nair")
    canvas.showPage()
    canvas.showPage()  # blank, which is no fault
    for stamp in ("", "Page 4"):
        canvas.drawImage(ImageReader(PICTURE), 0, 0, 595, 842)
        canvas.drawString(9, 9, stamp)
        canvas.showPage()
    canvas.save()
    texts, errors = read(path)
    assert texts == {
        "#page=1": "It has weaknesses, said Anne-Marie Dubois.",
        "#page=1#comments": "Ask Omar",
        "#page=1#fields": "Priya Nair",
        "#page=4": "Page 4",
    }
    assert [error[:7] for error in errors if "scan" in error] == ["#page=3", "#page=4"]


def test_scans_and_passwords(tmp_path):
    PICTURE.save(tmp_path / "scan.pdf")
    PICTURE.save(tmp_path / "scan.tiff")
    document = docx.Document()
    document.add_picture(io.BytesIO(png()))
    document.save(tmp_path / "scan.docx")
    canvas = Canvas(str(tmp_path / "locked.pdf"), encrypt="open")
    canvas.drawString(9, 9, "Ana")
    canvas.save()
    paths = [*tmp_path.iterdir(), *FIXTURES.glob("locked.*")]
    assert len(paths) == 7
    for path in paths:
        with pytest.raises(tfner.TfnerError, match="OCR" if path.stem == "scan" else "password"):
            list(tfner.read(path))


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.txt", random.Random(0).randbytes(500), "unknown binary format"),
        ("a.txt", "It’s Ana Ruiz".encode("utf-16-le"), "utf-16"),
        ("a.txt", "Анна Петрова".encode("utf-16"), "--encoding"),
        ("a.txt", "Bogotá".encode("cp1252"), "--encoding"),
        ("a.PDF", b"", "empty"),
        ("a.docx", b"Not found", "no .docx file"),
        ("a.msg", (FIXTURES / "visit.msg").read_bytes()[:5000], "damaged"),
        ("a.eml", b"Content-Type: application/pkcs7-mime\n\nabcd", "encrypted"),
        ("a.eml", b"Subject: a\n\nBogot\xe1", "letters are lost"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_true_cause(saved, name, data, cause):
    assert cause in read(saved(data, name))[1][-1]


def test_a_mail_with_all_that_it_holds(saved):
    earlier = mail("Ximena agreed.", Subject="Plan")
    earlier.add_attachment("Łódź", charset="iso-8859-2", filename="città.txt")
    message = mail("Use HTML. " * 9, From='"Müller, José" <jm@example.com>', Subject="Zürich")
    page = "<style>p {}</style><p>Meet <b>O</b>mar\n Haddad &amp; Bo.</html><td>Ana<td>Priya"
    message.add_alternative(page, subtype="html")
    message.get_body().add_related(png(), "image", "png", cid="<logo>")
    message.add_attachment(earlier)
    for data in (b"One", zipped(inner=b"Two"), png()):
        message.add_attachment(data, "application", "octet-stream", filename="a")
    texts, errors = read(saved(bytes(message)))
    assert "Müller, José" in texts[""]
    assert texts.pop("").endswith("Zürich\n\nMeet Omar Haddad & Bo.\n\nAna\n\nPriya")
    assert texts == {
        "#message": "Subject: Plan\n\nXimena agreed.",
        "#message#città.txt": "Łódź\n",
        "#a": "One",
        "#a (2)#inner": "Two",
    }
    assert [error.partition(",")[0] for error in errors] == ["#a (3): it is a picture"]


def test_a_mailbox_is_not_split_within_a_message(saved):
    message = (
        b"From a@example.com Mon Mar  3 10:15:00 2025\nSubject: Hi\n\nFrom Lima, with love\n\n"
    )
    wanted = "Subject: Hi\n\nFrom Lima, with love"
    texts, _ = read(saved(gzip.compress(message * 2)))
    assert texts == {"#message=1": wanted, "#message=2": wanted}


@pytest.mark.parametrize("opening", ["From: Ana\r\nSubject: Lunch", "From 09:00, 3 May 2024"])
def test_a_note_that_looks_like_a_mail_stays_as_it_is(saved, opening):
    note = f"{opening}\r\nRoom: 4\r\n\r\nAt noon."
    assert read(saved(note.encode(), "note.txt")) == ({"": note}, [])


def test_the_encoding_serves_a_mail_that_states_a_wrong_one(saved):
    path = saved(b"Content-Type: text/plain; charset=utf-8\n\nBogot\xe1", "a.eml")
    assert read(path, encoding="cp1252") == ({"": "Bogotá"}, [])


def test_an_opendocument_table_has_a_line_for_each_row(saved):
    cells = "<table-cell><p>Ana</p></table-cell><table-cell/><table-cell><p>7</p></table-cell>"
    content = f"<a><body><text><table><table-row>{cells}</table-row></table></text></body></a>"
    path = saved(zipped(mimetype="opendocument", **{"content.xml": content}))
    assert read(path)[0] == {"": "Ana\t\t7"}


def test_outlook():
    assert read(FIXTURES / "visit.msg")[0] == {
        "": "From: Jürgen Müller <jm@example.com>\nCc: Anna Kowalski\nSubject: Visit\n\n"
        "Meet Omar Haddad in Zürich.",
        "#note.txt": "Call Priya Nair.",
        "#Earlier": "Subject: Earlier\n\nXimena Soto agreed.",
    }


def test_limits(saved, monkeypatch):
    monkeypatch.setattr("tfner.documents.limits.ALWAYS_UNPACKED", 1 << 20)
    bulk = b"Ana Ruiz" * (1 << 18)
    for data in (gzip.compress(bulk), zipped(a=bulk), zipped(a=zipped(a=bulk))):
        assert "unpacks to over the limit" in read(saved(data))[1][0]
    data = b"Ana"
    for _ in range(20):
        data = gzip.compress(data)
    assert read(saved(data)) == ({"": "Ana"}, [])
    assert "nested over the limit" in read(saved(gzip.compress(data)))[1][0]


def test_a_document_cannot_draw_in_another_file(saved):
    secret = saved(b"Priya Nair", "other")
    content = (
        f'<!DOCTYPE a [<!ENTITY x SYSTEM "{secret.as_uri()}">]>'
        "<a><body><text><p>Ana &x;</p></text></body></a>"
    )
    texts, _ = read(saved(zipped(mimetype="opendocument", **{"content.xml": content})))
    assert texts[""].startswith("Ana") and "Priya" not in texts[""]


@pytest.mark.skipif(sys.platform == "win32", reason="it makes links and a pipe")
def test_a_folder(tmp_path, log):
    folder = tmp_path / "in"
    for name in ("in/b/.notes", "in/a.txt", "in/.git/HEAD", "in/~$a.docx", "out/c"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(name)
    links = {"in/b/loop": "..", "in/up": "..", "in/out": "../out", "out/on": ".", "in/lost": "x"}
    for name, target in links.items():
        (tmp_path / name).symlink_to(target)
    os.mkfifo(folder / "pipe")
    texts, errors = read(folder)
    assert list(texts) == ["/a.txt", "/b/.notes", "/out/c"]
    assert [error.partition(":")[0] for error in errors] == ["/lost", "/pipe"]
    assert len(list(tfner.read(folder))) == 3 and "lost: it is a link" in log.text
    with pytest.raises(tfner.TfnerError, match="not a file or a folder"):
        tfner.read(tmp_path / "none")


def test_plain_text_imports_no_reader(saved):
    code = "import sys, tfner.cli; list(tfner.read(sys.argv[1])); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code, saved(b"Ana")], cwd=ROOT).split()
    assert b"tfner.documents.reading" in modules
    assert not {b"tfner.documents.formats", b"lxml", b"pypdfium2"}.intersection(modules)
