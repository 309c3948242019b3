"""What document context, rules, a document's length and hostile text add to the cost of tagging.

python -m benchmarks.overheads DATA [MODEL]

Each figure is CPU time on one thread: the least of three runs, unless its row says otherwise.
"""

import argparse
import json
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import tfner
from benchmarks.genres import read_genres
from tfner.languages import get_language

_NAMES = 100_000
_LONG_TEXT = 3_000_000  # characters
_HOSTILE = ["<a b=", "<!-- <script>", "*a _b ", "[a](", "www.a@", "Ab-\n", "Oslo\n", "Oslo "]


def seconds(work: Callable[[], Iterable[object]], runs: int = 3) -> float:
    def once() -> float:
        started = time.process_time()
        deque(work(), maxlen=0)
        return time.process_time() - started

    return min(once() for _ in range(runs))


def training_text(data: Path) -> Iterator[dict[str, Any]]:
    for path in sorted(data.glob("model-labelled*/*.jsonl")):
        with path.open(encoding="utf-8") as file:
            yield from map(json.loads, file)


def real_names(data: Path) -> list[str]:
    """From the training text, so that they match far more often than a user's own would."""
    found: dict[str, None] = {}
    for record in training_text(data):
        texts = (record["text"][span["start"] : span["end"]] for span in record["spans"])
        found.update(dict.fromkeys(text for text in texts if text[0].isupper()))
        if len(found) >= _NAMES:
            return list(found)[:_NAMES]
    raise SystemExit(f"{data} has too little model-labelled text")


def print_tagging(model: str, data: Path, long_text: str) -> None:
    load = partial(tfner.load, model, threads=1)
    taggers = load(context="sentence"), load(), load(rules={"NAME": real_names(data)})
    rows = {
        "The six genres": [text for own in read_genres(data).values() for text, _ in own],
        "One document of 0.3 MB": [long_text[: _LONG_TEXT // 10]],
        "One document of 3 MB, one run": [long_text],
    }
    print("| µs a token | Each sentence alone | With context | And 100,000 names as rules |")
    for title, texts in rows.items():
        tokens = sum(len(get_language("en").tokenize(text)) for text in texts)
        runs = 1 if texts == [long_text] else 3
        costs = (1e6 * seconds(partial(tagger.pipe, texts), runs) / tokens for tagger in taggers)
        print(f"| {title} |", *(f"{cost:.1f} |" for cost in costs), flush=True)


def print_reading(long_text: str) -> None:
    def cost(unit: str, size: int) -> float:
        text = (unit * (size // len(unit) + 1))[:size]
        return 1e6 * seconds(partial(get_language("en").read, text), 1) / size

    print("| µs to read a character, one run | In 0.1 MB | In 1 MB |")
    for title, unit in {"Prose": long_text, **{repr(unit): unit for unit in _HOSTILE}}.items():
        print(f"| {title} | {cost(unit, 10**5):.2f} | {cost(unit, 10**6):.2f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("model", nargs="?", default="twinet-english")
    options = parser.parse_args()
    sentences = (record["text"] for record in islice(training_text(options.data), 50_000))
    long_text = "\n".join(sentences)[:_LONG_TEXT]
    print_tagging(options.model, options.data, long_text)
    print_reading(long_text)


if __name__ == "__main__":
    main()
