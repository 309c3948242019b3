"""Real sentences under open terms, with the labels of the network for personal data."""

import re
from collections.abc import Iterator
from pathlib import Path
from random import Random

from tfner.corpus.reading import read_corpus
from tfner.corpus.sentence import Sentence
from zoo.english.corrections import correct
from zoo.english.prepare import read_passages
from zoo.personal_data.grammar import Parts
from zoo.personal_data.values import LOCALES, Values, faker
from zoo.splicing import parts_of

# Each English source, with the most sentences to take from it.
_ENGLISH = {
    "model-labelled/ewt": 12_000,
    "model-labelled/masc": 10_000,
    "model-labelled/crossner": 3_000,
    "model-labelled-open/dialogue-sgd": 5_000,
    "model-labelled-open/earnings-calls": 4_000,
    "model-labelled-open/gutenberg-scifi": 4_000,
    "model-labelled-open/sec-contracts": 6_000,
    "model-labelled-open/tweets": 8_000,
    "model-labelled-open/wikinews": 14_000,
    "model-labelled-open/wikipedia": 12_000,
}
_OTHERS = {
    "de": "languages/train/de-germeval.jsonl",
    "es": "languages/train/es-ancora.jsonl",
    "fr": "languages/train/fr-winer.jsonl",
    "pt": "languages/train/pt-bosque.jsonl",
    "ru": "languages/train/ru-factrueval.jsonl",
    "sv": "languages/train/sv-talbanken.jsonl",
    "zh": "uner-zh-gsdsimp/zh_gsdsimp-ud-train.iob2",
}
_LABELS = {"PERSON": "PERSON", "PER": "PERSON"}
_LABELS |= dict.fromkeys(["ORG", "GPE", "LOC", "FAC", "PRODUCT"], "THING")
# These sentences may hold personal data that their labels do not mark.
_is_unsafe = re.compile(
    r"\d{3}[-. )]+\d{3,4}\b|\d{5}|\w@|http|www\.|\b[Bb]orn\b|\bné|geboren|\(\w* ?\d+,? \w+,? \d{4}"
    r"|\d,? (?:[A-Z0-9][\w.]* ){1,3}(?:St|Ave|R(?:oa)?d|Dr|Blvd|Boul|Lane|Way|Pl|Court|High|Park)"
    r"|\b(?:Suite|Box|address is|located at|[Pp]assword)\b|@ "
).search


def read_prose(data: Path, language: str, rng: Random) -> list[Parts]:
    if language == "en":
        return [own for name in _ENGLISH for own in _english(data, name, rng)]
    if language not in _OTHERS:  # with no open text, its commonest words in no order
        local = faker(LOCALES[language][0])
        return [[(local.sentence(9), "")] for _ in range(10_000)]
    passages = map(_relabelled, read_corpus(data / _OTHERS[language]))
    return [own for passage in passages for own in _sentences(passage) if _is_fit(own)]


def with_other_people(parts: Parts, values: Values) -> Parts:
    def other(name: str) -> str:
        return (
            values.person()
            if " " in name
            else values.surname()
            if len(name) % 2
            else values.forename()
        )

    return [(other(text) if label == "PERSON" else text, label) for text, label in parts]


def _english(data: Path, name: str, rng: Random) -> list[Parts]:
    passages = list(read_passages(data / f"{name}.jsonl"))
    rng.shuffle(passages)
    kept: list[Parts] = []
    while passages and len(kept) < _ENGLISH[name]:
        sentences = correct(passages.pop(), is_contract=name.endswith("contracts"))
        kept += filter(_is_fit, map(_relabelled, sentences))
    return kept


def _is_fit(parts: Parts) -> bool:
    text = "".join(text for text, _ in parts)
    return 0 < len(text) < 260 and not _is_unsafe(text)


def _relabelled(sentence: Sentence) -> Parts:
    parts: Parts = []
    for text, label in parts_of(sentence):
        if label in ("DATE", "MONEY", "CARDINAL") and re.search(r"\d", text):
            parts.append((text, "VALUE"))
        elif label == "PERSON" and text.endswith(("'s", "’s")):
            parts += [(text[:-2], label), (text[-2:], "")]
        elif label:
            parts.append((text, _LABELS.get(label, "")))
        else:
            pieces = re.split(r"(?<=@)(\w+)", text)
            parts += [(piece, "USERNAME" * (n % 2)) for n, piece in enumerate(pieces)]
    return parts


def _sentences(passage: Parts) -> Iterator[Parts]:
    sentence: Parts = []
    for text, label in passage:
        first, *others = [text] if label else re.split(r"(?<=\w{4}[.!?]) ", text)
        sentence.append((first, label))
        for piece in others:
            yield sentence
            sentence = [(piece, "")]
    yield sentence
