"""Makes a model-labelled corpus: a spaCy teacher splits text into sentences and labels them.

python -m zoo.label_text TEXT... --output labelled.jsonl [--teacher NAME] [--exclude CORPUS ...]

Each line of a text file is a paragraph.
"""

import argparse
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import spacy

from tfner.cli.options import add_overwrite, refuse_existing
from tfner.corpus.reading import read_corpus
from tfner.corpus.sentence import Sentence
from tfner.corpus.writing import write_corpus
from tfner.errors import TfnerError
from tfner.files import decoded
from tfner.text.characters import normalize
from tfner.text.spans import Span


def paragraphs(paths: Iterable[Path], encoding: str) -> Iterator[str]:
    for path in paths:
        with decoded(path.open("rb"), str(path), encoding) as file:
            yield from filter(None, (" ".join(line.split()) for line in file))


def labelled(teacher: Any, texts: Iterable[str]) -> Iterator[Sentence]:
    if not {"parser", "senter", "sentencizer"} & set(teacher.pipe_names):
        teacher.add_pipe("sentencizer", first=True)
    for doc in teacher.pipe(texts):
        for sentence in doc.sents:
            first = sentence.start_char
            spans = [
                Span(e.start_char - first, e.end_char - first, e.label_) for e in sentence.ents
            ]
            yield Sentence(sentence.text, spans)


def identity(sentence: Sentence) -> str:
    """Letters and digits alone, so that a sentence is known however it was tokenized."""
    return re.sub(r"\W+", "", "".join(map(normalize, sentence.text.split()))).lower()


def unseen(sentences: Iterable[Sentence], seen: set[str]) -> Iterator[Sentence]:
    for sentence in sentences:
        if (key := identity(sentence)) not in seen:
            seen.add(key)
            yield sentence


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", nargs="+", type=Path)
    parser.add_argument("--output", type=Path, required=True)
    parser.add_argument("--teacher", default="en_core_web_trf", help="a spaCy model or folder")
    parser.add_argument("--exclude", nargs="+", type=Path, default=[], help="scoring sets")
    parser.add_argument("--encoding", default="utf-8")
    add_overwrite(parser)
    options = parser.parse_args()
    try:
        refuse_existing(options.output, options.overwrite)
        seen = {identity(sentence) for path in options.exclude for sentence in read_corpus(path)}
        texts = list(paragraphs(options.texts, options.encoding))
        sentences = list(unseen(labelled(spacy.load(options.teacher), texts), seen))
        write_corpus(sentences, options.output)
    except (TfnerError, OSError) as error:
        parser.exit(1, f"{error}\n")
    print(f"Wrote {len(sentences)} model-labelled sentences to {options.output}")


if __name__ == "__main__":
    main()
