"""How often layout is read rightly, what reading costs, and whether hostile text costs more.

python -m benchmarks.layout DATA [--cases FILE]

FILE is JSON Lines: a `kind`, a `language`, a `text`, and in `want` each entity's text and label.
"""

import argparse
import json
import re
import time
from collections import deque
from collections.abc import Iterable
from pathlib import Path

import tfner
from benchmarks.genres import read_genres
from tfner.languages import get_language
from tfner.text.layout import plain_text

_MODELS = ["brnn-cnn-ontonotes", "twinet-ontonotes", "twinet-chinese"]
_is_layout = re.compile("HTML|Markdown|PDF|citation|e-mail|no space|dates|a line|lists|table|wrap")
_HOSTILE = ["<a b=", "<!-- <script>", "*a _b ", "[a](", "www.a@", "Ab-\n", "Oslo\n", "Oslo "]


def core(text: str) -> str:
    return re.sub(r"^the |'s$|\.$", "", text)


def check_cases(path: Path) -> None:
    cases = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    for model in _MODELS:
        tagger = tfner.load(model, threads=1)
        own = [
            c for c in cases if c["language"] == tagger.language and _is_layout.search(c["kind"])
        ]
        right = sum(
            [(core(entity.text), entity.label) for entity in tagger(case["text"]).entities]
            == [(core(text), label) for text, label in case["want"]]
            for case in own
        )
        print(f"{model}: {right} of {len(own)} cases exactly right", flush=True)


def seconds(work: Iterable[object]) -> float:
    start = time.process_time()
    deque(work, maxlen=0)
    return time.process_time() - start


def measure_cost(texts: list[str]) -> None:
    english, tagger = get_language("en"), tfner.load("twinet-ontonotes", threads=1)
    runs = [
        (
            seconds(plain_text(text, english.layout) for text in texts),
            seconds(sentence for text in texts for sentence in english.read(text)),
            seconds(tagger.pipe(texts)),
        )
        for _ in range(3)
    ]
    layout, reading, tagging = map(min, zip(*runs, strict=True))
    print(f"Of Twinet's time: layout {layout / tagging:.1%}, all reading {reading / tagging:.1%}")


def measure_growth(name: str, unit: str) -> None:
    texts = [(unit * (size // len(unit) + 1))[:size] for size in (10**6, 10**7)]
    small, large = (1e6 * seconds(get_language("en").read(text)) / len(text) for text in texts)
    print(f"{name}: {small:.2f} µs a character at 1 MB, {large:.2f} at 10 MB", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--cases", type=Path)
    options = parser.parse_args()
    if options.cases:
        check_cases(options.cases)
    texts = [text for own in read_genres(options.data, "dev").values() for text, _ in own]
    measure_cost(texts)
    measure_growth("Prose", "\n\n".join(texts))
    for unit in _HOSTILE:
        measure_growth(repr(unit), unit)


if __name__ == "__main__":
    main()
