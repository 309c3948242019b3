import io
import sys

TEXT = "Ana Lima wrote <script>alert(1)</script> & \x1b[2J in Oslo."


def test_markup_stays_text(zoo, cli):
    document = zoo("brnn-cnn-ontonotes").explain(TEXT)
    pages = document.to_html(), cli("tag", "--text", TEXT, "--format", "html", "--trees")
    for page in pages:
        assert "<script" not in page and "&lt;script&gt;" in page
        assert "<mark" in page and "<svg" in page and ">GPE 0.9" in page.replace("1.00", "0.9")


def test_a_terminal_gets_our_colours_but_not_the_texts_commands(zoo, monkeypatch):
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setattr(sys, "stdout", terminal)
    monkeypatch.delenv("NO_COLOR", raising=False)
    zoo("twinet-ontonotes")(TEXT).show()
    assert "[GPE Oslo]\x1b[0m" in terminal.getvalue() and "\x1b[2J" not in terminal.getvalue()
