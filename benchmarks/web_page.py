"""What each export for the web page costs a visitor, and whether the page agrees with Python.

python -m benchmarks.web_page DATA
"""

import argparse
import shutil
import tempfile
import threading
import time
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from playwright.sync_api import Page, sync_playwright

import tfner
from benchmarks.genres import read_genres, score_tagger
from benchmarks.test_sets import TEST_SETS
from tfner.cli import main as run_tfner
from tfner.evaluation import predict_corpus

WEB = Path(__file__).parents[1] / "export" / "web"
EXPORTS = ["twinet-english", "twinet-english --max-words 20000", "brnn-cnn-ontonotes"]
LONG_TEXT_WORDS = 20_000

_QUIET = "gpu quic background-networking component-update sync".split()
_TAG = """async (typed) => {
  text.value = typed;
  text.dispatchEvent(new Event("input"));
  while (result.textContent !== text.value) {
    if (!failure.hidden) throw new Error(failure.textContent);
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
  return [...result.querySelectorAll("mark")].map((mark) => [mark.textContent, mark.dataset.label]);
}"""


def visit(page: Page, model: Path, reference: str | Path, texts: list[str]) -> str:
    fetched: list[Path] = []

    class Handler(SimpleHTTPRequestHandler):
        def translate_path(self, path: str) -> str:
            name = path[1:] or "index.html"
            fetched.append(model / name[6:] if name.startswith("model/") else WEB / name)
            return str(fetched[-1])

        def log_message(self, *_: Any) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page.goto(f"http://127.0.0.1:{server.server_port}/")
        page.get_by_text("Entities:").wait_for(timeout=300_000)
        server.shutdown()
    long_text = " ".join("\n\n".join(texts).split(" ")[:LONG_TEXT_WORDS])
    seconds = []
    for text in long_text, f"Ana Lima spoke. {long_text}":
        start = time.perf_counter()
        page.evaluate(_TAG, text)
        seconds.append(time.perf_counter() - start)
    agreeing = sum(
        page.evaluate(_TAG, document.text) == [[e.text, e.label] for e in document.entities]
        for document in tfner.load(reference, context="sentence").pipe(texts)
    )
    return (
        f"download {sum(path.stat().st_size for path in fetched) / 1e6:.1f} MB, "
        f"paste {seconds[0]:.1f} s, edit {seconds[1]:.1f} s, "
        f"as in Python on {agreeing} of {len(texts)} documents"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("exports", nargs="*", default=EXPORTS, help="a model and its options")
    options = parser.parse_args()
    genres, wsj = read_genres(options.data), TEST_SETS["ontonotes-wsj"]
    sentences = wsj.read(options.data)
    # A text box turns every line end into a line feed.
    texts = [text.replace("\r", "") for documents in genres.values() for text, _ in documents[:25]]
    for export in options.exports:
        with tempfile.TemporaryDirectory() as work, sync_playwright() as driver:
            model = Path(work) / "model"
            name, *flags = export.split()
            if run_tfner(["export", name, str(model), "--precision", "int8", *flags]):
                raise SystemExit(1)
            tagger = tfner.load(model, context="sentence")
            wsj_f1 = 100 * wsj.f1(sentences, predict_corpus(tagger, sentences))
            browser = driver.chromium.launch(
                executable_path=shutil.which("chromium"), args=[f"--disable-{n}" for n in _QUIET]
            )
            print(
                f"{export}: WSJ {wsj_f1:.2f}, genres {score_tagger(genres, tagger)['mean']:.2f}, "
                + visit(browser.new_page(), model, model if flags else name, texts),
                flush=True,
            )


if __name__ == "__main__":
    main()
