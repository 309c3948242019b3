"""What layout, document context and 100,000 rules add to Twinet's time, on one thread.

python -m benchmarks.overheads DATA

Each step is timed by itself, in CPU time, since it is smaller than the noise between whole runs.
"""

import argparse
import gc
import json
import time
from collections import deque
from collections.abc import Callable, Iterable
from itertools import chain, islice
from pathlib import Path

import tfner
from benchmarks.genres import read_genres
from benchmarks.scaling import lines
from tfner.languages import get_language
from tfner.tagging.finishing import Draft
from tfner.tagging.rules import RuleMatcher, read_rules
from tfner.text.spans import Span

_NAMES = 100_000


def seconds(work: Callable[[], Iterable[object]]) -> float:
    gc.freeze()  # what this script has kept is not the step's to sweep
    started = time.process_time()
    deque(work(), maxlen=0)
    return time.process_time() - started


def real_names(data: Path) -> list[str]:
    """From the training text, so that they match far more often than a user's own would."""
    found: dict[str, None] = {}
    for path in sorted(data.glob("model-labelled*/*.jsonl")):
        with path.open(encoding="utf-8") as file:
            for record in map(json.loads, file):
                texts = (record["text"][span["start"] : span["end"]] for span in record["spans"])
                found.update(dict.fromkeys(text for text in texts if text[0].isupper()))
        if len(found) >= _NAMES:
            return list(islice(found, _NAMES))
    raise SystemExit(f"{data} has too little model-labelled text")


def measure(title: str, texts: list[str], rules: RuleMatcher) -> None:
    english = get_language("en")
    tagger = tfner.load("twinet-ontonotes", threads=1, context="sentence")
    started = time.process_time()
    documents = list(tagger.pipe(texts))
    by_sentence = time.process_time() - started
    layout = seconds(lambda: chain.from_iterable(map(english.read, texts)))
    layout -= seconds(lambda: chain.from_iterable(map(english.split_sentences, texts)))
    sentences = [[offsets for _, offsets in english.read(text)] for text in texts]

    def finish(uses_context: bool, rules: RuleMatcher | None) -> Iterable[object]:
        for document, own in zip(documents, sentences, strict=True):
            spans = [Span(e.start, e.end, e.label) for e in document.entities]
            draft = Draft(uses_context, spans, [e.score for e in document.entities])
            for offsets in own:
                draft.add_sentence(offsets, [], [])
            yield draft.finish(document.text, rules)

    bare, settled = seconds(lambda: finish(False, None)), seconds(lambda: finish(True, None))
    ruled = seconds(lambda: finish(False, rules))
    total = by_sentence + settled - bare
    tokens = sum(map(len, chain.from_iterable(sentences)))
    shares = (layout, settled - bare, ruled - bare)
    print(f"| {title} | {1e6 * total / tokens:.1f} |", *(f"{s / total:.1%} |" for s in shares))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    names = real_names(data)
    started = time.process_time()
    rules = RuleMatcher(read_rules({"NAME": names}))
    print(f"{len(names):,} names load in {time.process_time() - started:.1f} s")
    print("| | µs a token | Layout | Context | Rules |")
    measure(
        "The six genres", [text for own in read_genres(data).values() for text, _ in own], rules
    )
    measure("A sentence a document", [line.strip() for line in lines(data, 1)], rules)
    megabyte = "".join(lines(data, 1))
    measure("One document of 1 MB", [megabyte], rules)
    measure("The same ten times over", [megabyte * 10], rules)
    measure("One document of 10 MB, with no repeats", ["".join(lines(data, 10))], rules)


if __name__ == "__main__":
    main()
