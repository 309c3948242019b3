"""Fills OntoNotes' masked WSJ files with the words of NLTK's conll2000 and treebank corpora.

python -m zoo.fill_wsj DATA/ontonotes-skeleton/wsj DATA/ontonotes-wsj

A masked sentence keeps its POS tags and some lemmas. Those pick out one public sentence, and say
where to split its hyphens and slashes. A sentence with no good match is dropped.
"""

import argparse
import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import count, islice
from pathlib import Path

Tagged = Sequence[tuple[str, str]]  # each word with its POS
Rows = list[list[str]]
Fit = tuple[float, tuple[str, ...]]

SPLITS = {"00": "test", "15": "train", "16": "train", "17": "train", "18": "train", "20": "dev"}
# By article, the sentences (from 0) that are no part of the slice, though some can be filled.
LEFT_OUT = {
    "0037": "18", "0096": "32", "1564": "3", "1566": "18", "1567": "90", "1615": "20 32",
    "1618": "46", "1635": "90 92", "1644": "5", "1705": "40 52 53 54 56 57", "1744": "26",
    "1753": "11", "1758": "0", "1767": "24", "1771": "0", "1794": "12", "1835": "2", "2002": "6",
    "2013": "155", "2038": "3", "2043": "68", "2054": "22",
    "1778": "61 62 63 64 66 67 68 71 72 73 76 77 80 81 82 83 84 85 86 87 88 91 92 93 94 97 98 99 "
    "100 101 102 103 106 109 110 111 112 115 116 143",
}  # fmt: skip
_WORD, _POS, _LEMMA = 3, 4, 6
_BRACKETS = {"(": "-LRB-", ")": "-RRB-", "{": "-LCB-", "}": "-RCB-"}
_CANDIDATES = 30
_FIT_IN_ORDER, _FIT_ELSEWHERE = 0.5, 0.75


def public_sentences(split: str) -> list[Tagged]:
    from nltk.corpus import conll2000, treebank

    if split == "test":
        sentences = treebank.tagged_sents()
    else:
        sentences = conll2000.tagged_sents("train.txt" if split == "train" else "test.txt")
    return [
        [(_plain(word), _BRACKETS.get(tag, tag)) for word, tag in sentence if tag != "-NONE-"]
        for sentence in sentences
    ]


def _plain(word: str) -> str:
    return _BRACKETS.get(word, word.replace("\\", ""))


def _splittings(word: str) -> Iterator[list[str]]:
    """Every way to cut a word at its hyphens and slashes. Late cuts win ties, sparing "anti-"."""
    yield [word] if word else []
    for mark in reversed(list(re.finditer(r"(?<=[^-])[-/](?!-)", word))):
        for rest in _splittings(word[mark.end() :]):
            yield [word[: mark.start()], mark[0], *rest]


def _agreement(word: str, tag: str, row: list[str]) -> float:
    if (row[_POS] == "HYPH") != (word == "-") and row[_POS] not in (":", "SYM", "IN", "TO"):
        return -2
    lemma = row[_LEMMA]
    has_lemma = lemma != "-" and word.lower()[:3] == lemma[:3]
    return (not tag or tag[:2] == row[_POS][:2]) + has_lemma


def align(sentence: Tagged, rows: Rows) -> Fit:
    """The best way to make a word for each row, and how well those words fit the rows."""

    @cache
    def best(position: int, filled: int) -> Fit:
        if position == len(sentence):
            return (0 if filled == len(rows) else -1e9), ()
        word, tag = sentence[position]
        options: list[Fit] = [(-1e9, ())]
        for pieces in _splittings(word):
            own = rows[filled : filled + len(pieces)]
            if len(own) == len(pieces):
                whole = len(pieces) == 1
                fit = sum(_agreement(p, tag * whole, r) for p, r in zip(pieces, own, strict=True))
                later, words = best(position + 1, filled + len(pieces))
                options.append((fit + later, (*pieces, *words)))
        return max(options, key=lambda option: option[0])

    return best(0, 0)


class Matcher:
    def __init__(self, sentences: list[Tagged]) -> None:
        self._sentences = sentences
        self._by_gram = defaultdict(list)
        for index, sentence in enumerate(sentences):
            for gram in _grams([tag for _, tag in sentence]):
                self._by_gram[gram].append(index)
        self._last = -1

    def words(self, rows: Rows) -> tuple[str, ...]:
        # Both sources keep the newspaper's order, but OntoNotes leaves out whole articles.
        following = range(self._last + 1, min(self._last + 3, len(self._sentences)))
        for candidates, least in ((following, _FIT_IN_ORDER), (self._alike(rows), _FIT_ELSEWHERE)):
            options = [(align(self._sentences[index], rows), index) for index in candidates]
            (fit, words), index = max(options, key=self._merit, default=((0, ()), 0))
            if fit >= least * (len(rows) + sum(row[_LEMMA] != "-" for row in rows)):
                self._last = index
                return words
        return ()

    def _merit(self, option: tuple[Fit, int]) -> tuple[float, bool, int]:
        (fit, _), index = option
        return fit, index > self._last, -abs(index - self._last)

    def _alike(self, rows: Rows) -> Iterator[int]:
        votes: Counter[int] = Counter()
        for gram in _grams([row[_POS] for row in rows]):
            found = self._by_gram[gram]
            votes.update(dict.fromkeys(found, 1 / max(len(found), 1)))
        fitting = (i for i, _ in votes.most_common() if len(self._sentences[i]) <= len(rows))
        yield from islice(fitting, _CANDIDATES)


def _grams(tags: Sequence[str]) -> set[tuple[str, ...]]:
    coarse = ["^", *(tag[:2] for tag in tags), "$", "$"]
    return set(zip(coarse, coarse[1:], coarse[2:], coarse[3:], strict=False))


def fill(masked: Path, matcher: Matcher, counts: Counter[str]) -> Iterator[str]:
    left_out = LEFT_OUT.get(masked.stem.removeprefix("wsj_"), "").split()
    numbers = map(str, count())
    rows: Rows = []
    for line in masked.read_text("utf-8").splitlines():
        if line.startswith("#"):
            yield line
        elif line.strip():
            rows.append(line.split())
        elif rows:
            words = matcher.words(rows)
            if next(numbers) in left_out:
                words = ()
            counts["filled" if words else "dropped"] += 1
            for row, word in zip(rows, words, strict=False):
                yield "   ".join([*row[:_WORD], word, *row[_WORD + 1 :]])
            yield from [""] * bool(words)
            rows = []


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("masked", type=Path, help="a folder for each section, of .gold_skel files")
    parser.add_argument("output", type=Path)
    options = parser.parse_args()
    files = sorted(p for p in options.masked.glob("*/*.gold_skel") if p.parent.name in SPLITS)
    if not files or options.output.exists():
        parser.error(
            f"{options.output} exists" if files else f"{options.masked} has no masked files"
        )
    matchers = {
        split: Matcher(public_sentences(split)) for split in {SPLITS[p.parent.name] for p in files}
    }
    counts: Counter[str] = Counter()
    options.output.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=options.output.parent) as holder:
        draft = Path(holder, "draft")
        for path in files:
            split = SPLITS[path.parent.name]
            target = draft / split / "nw" / "wsj" / path.parent.name / f"{path.stem}.gold_conll"
            target.parent.mkdir(parents=True, exist_ok=True)
            lines = fill(path, matchers[split], counts)
            target.write_text("".join(f"{line}\n" for line in lines), "utf-8", newline="\n")
        draft.rename(options.output)
    print(f"Filled {counts['filled']} sentences, and dropped {counts['dropped']}")


if __name__ == "__main__":
    main()
