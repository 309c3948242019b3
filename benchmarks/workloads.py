"""The raw text that speed is measured on. No model was trained on it."""

import re
from pathlib import Path
from typing import NamedTuple

from benchmarks.genres import read_genres
from tfner.corpus.reading import read_corpus
from tfner.languages import get_language

KINDS = ("paragraphs", "articles", "sentences", "tweets", "chinese")

_PARAGRAPH_SENTENCES = 3
_split_sentences = re.compile(r"(?<=[a-z]{3}[.?!]) (?=[A-Z“\"])").split


class Workload(NamedTuple):
    texts: list[str]  # timed as one stream
    tokens: int  # in `texts`, counted in the same way for every system
    warm_up: list[str]
    sentences: list[str]  # of about 20 tokens, timed one at a time


def workload(data: Path, kind: str, step: int = 1) -> Workload:
    """With a `step`, a slow system gets a sample of the texts."""
    if kind == "chinese":
        everything = [sentence.text for sentence in read_corpus(data / "peoples-daily/dev.jsonl")]
        language, texts, others = get_language("zh"), everything[::2], everything[1::2]
    else:
        language, texts = get_language("en"), _english(data, kind)
        articles = read_genres(data, "dev")["finance"]
        others = [sentence for text, _ in articles for sentence in _split_sentences(text)]
    lengths = {text: len(language.tokenize(text)) for text in others}
    return Workload(
        texts[::step],
        sum(len(language.tokenize(text)) for text in texts[::step]),
        [text for text, length in lengths.items() if length > 23][: 100 // step],
        [text for text, length in lengths.items() if 17 <= length <= 23][: 10 + 50 // step],
    )


def _english(data: Path, kind: str) -> list[str]:
    genres = read_genres(data)
    documents = genres["social"] if kind == "tweets" else genres["news"] + genres["finance"]
    texts = [text for text, _ in documents]
    if kind in ("paragraphs", "sentences"):
        size = _PARAGRAPH_SENTENCES if kind == "paragraphs" else 1
        articles = map(_split_sentences, texts)
        texts = [" ".join(own[n : n + size]) for own in articles for n in range(0, len(own), size)]
    return list(dict.fromkeys(texts))
