"""A reader for each corpus. It takes the corpus's folder and a split, and gives documents."""

import csv
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from benchmarks.build_genres.rejoining import Sentence
from tfner.text.spans import Span

Documents = Iterator[list[Sentence]]
Row = Sequence[str]  # a token first, and its tag last

_KINDS = {
    **dict.fromkeys(("PER", "PERSON"), "PER"),
    **dict.fromkeys(("ORG", "ORGANIZATION", "BUSINESS", "COURT", "GOVERNMENT"), "ORG"),
    **dict.fromkeys(("LOC", "LOCATION", "GPE"), "LOC"),
}
_WORLDWIDE_ARTICLES = {
    "cn_article_scmp": [*range(1, 8), *range(30, 38)],
    "ecuador_ecuadortimes": [10],
    "elsalv_elsalvadorinenglish": [8, 9],
    "jr_times": [*range(1, 8)],
    "mex_mexiconewsdaily": [8, 9],
    "nm": [*range(10, 16)],
    "pan_newsroompanama": [*range(1, 8), *range(10, 18)],
    "sa_mg": [1],
    "uruguay_mercopress": [*range(1, 6)],
}
_FINER_TAGS = "O B-PER I-PER B-LOC I-LOC B-ORG I-ORG".split()
_FILING_TOKENS = 1500
_HONORIFICS = """
aunt captain dr general judge king lady lord madame master miss monsieur mr mrs sir uncle
""".split()


def wikigold(folder: Path, split: str) -> Documents:
    return _documents(_rows(folder / "wikigold.conll.txt", " "))


def worldwide(folder: Path, split: str) -> Documents:
    names = (f"{site}_{n}.txt.tsv" for site, own in _WORLDWIDE_ARTICLES.items() for n in own)
    for name in sorted(names):
        yield _sentences(row[:2] for row in _rows(folder / name, "\t"))


def tweebank(folder: Path, split: str) -> Documents:
    rows = _rows(folder / "Tweebank-NER-v1.0" / f"{split}.bio", "\t")
    return ([tweet] for tweet in _sentences(rows))


def finer_ord(folder: Path, split: str) -> Documents:
    path = folder / {"dev": "val.csv", "test": "test.csv"}[split]
    with path.open(encoding="utf-8", newline="") as file:
        records = [record for record in csv.DictReader(file) if record["gold_token"].strip()]
    for _, article in groupby(records, itemgetter("doc_idx")):
        yield [
            _sentence([(r["gold_token"], _FINER_TAGS[int(r["gold_label"])]) for r in own])
            for _, own in groupby(article, itemgetter("sent_idx"))
        ]


def e_ner(folder: Path, split: str) -> Documents:
    """Every third filing, up to the end of the sentence that holds its 1,500th token."""
    with (folder / "all.csv").open(encoding="utf-8", newline="") as file:
        filings = list(_documents(csv.reader(file)))
    for filing in filings[{"dev": 0, "test": 1}[split] :: 3]:
        opening: list[Sentence] = []
        for sentence in filing:
            if sum(len(own.tokens) for own in opening) >= _FILING_TOKENS:
                break
            opening.append(sentence)
        yield opening


def litbank(folder: Path, split: str) -> Documents:
    """Its coreference files, since only they tell a proper name from "the printer"."""
    books = sorted(path for path in (folder / "coref" / "tsv").iterdir() if path.suffix == ".ann")
    for book in books[::10] if split == "dev" else books[1::5][:16]:
        sentences = [row for row in _rows(book.with_suffix(".txt"), " ") if row[0]]
        mentions = defaultdict(list)
        for row in _rows(book, "\t"):
            if row[0] == "MENTION" and row[8] == "PROP" and row[7] in _KINDS:
                sentence, first, _, last = map(int, row[2:6])
                mentions[sentence].append(Span(first, last + 1, _KINDS[row[7]]))
        yield [Sentence(own, _bare_names(own, mentions[n])) for n, own in enumerate(sentences)]


def _bare_names(tokens: Sequence[str], mentions: list[Span]) -> list[Span]:
    """The outermost, less the lower-case words and honorifics that LitBank counts before a name."""
    names, covered = [], 0
    for start, end, label in sorted(mentions, key=lambda span: (span.start, -span.end)):
        if start < covered:
            continue
        covered = end
        while start < end and (
            tokens[start][0].islower()
            or (label == "PER" and tokens[start].lower().rstrip(".") in _HONORIFICS)
        ):
            start += 1
        if start < end:
            names.append(Span(start, end, label))
    return names


def _rows(path: Path, separator: str) -> list[Row]:
    return [line.strip().split(separator) for line in path.read_text("utf-8").split("\n")]


def _documents(rows: Iterable[Row]) -> Documents:
    for is_marker, own in groupby(rows, lambda row: "-DOCSTART-" in row[:1]):
        if not is_marker and (sentences := _sentences(own)):
            yield sentences


def _sentences(rows: Iterable[Row]) -> list[Sentence]:
    runs = groupby(rows, lambda row: bool(row and row[0]))
    return [_sentence(list(own)) for has_tokens, own in runs if has_tokens]


def _sentence(rows: Sequence[Row]) -> Sentence:
    """An I tag opens an entity too, unless the token before has its label."""
    spans: list[Span] = []
    for place, row in enumerate(rows):
        prefix, _, label = row[-1].upper().partition("-")
        if prefix == "I" and spans and spans[-1][1:] == (place, label):
            spans[-1] = spans[-1]._replace(end=place + 1)
        elif label:
            spans.append(Span(place, place + 1, label))
    names = [span._replace(label=_KINDS[span.label]) for span in spans if span.label in _KINDS]
    return Sentence([row[0] for row in rows], names)
