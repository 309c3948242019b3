"""Gathers what the base model knows, and makes up training sentences from it."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from tfner.architectures.prediction import Predictor
from tfner.encoders.word_vectors import WordVectorPreprocessor
from tfner.labels import Meaning
from tfner.languages import Language, get_language
from tfner.resources import Resources
from tfner.storage.folder import Folder
from tfner.storage.presets import PRESETS, ZOO
from tfner.storage.tables import read_table
from tfner.text.spans import Span
from tfner.train.data.examples import Data, Example
from tfner.train.data.made_up import Inventor, phrases_of
from tfner.train.data.neighbours import Neighbours
from tfner.train.loop.objectives import predict_spans

_ENOUGH_TOKENS = 200_000  # so much data shows by itself what is no entity
_MOST_VARIED = 300  # sentences; each of their words is compared with the whole table
_VARIANTS_PER_TOKEN, _VARIANT_TOKENS, _GENERAL_TOKENS = 100, 45_000, 30_000
_ENCODER_SHARE = 0.4  # of those: it learns from fewer, and each costs far more
_ENGLISH_SHARE = 0.9  # of a text's words, for the English table to serve a model of many languages
_LEXICONS = {
    Meaning.PERSON: "persons.txt",
    Meaning.ORGANISATION: "organizations.txt",
    Meaning.PLACE: "locations.txt",
}
_TEXTS = Path(__file__).parents[1] / "data"


def has_few_examples(data: Data) -> bool:
    """Made-up sentences have no trees, so none is added to data that gives its own."""
    return data.tokens < _ENOUGH_TOKENS and not any(example.tree for example in data.examples)


def make_up(
    base: Resources,
    predictor: Predictor,
    examples: Sequence[Example],
    old_spans: Sequence[list[Span]],
    rivals: Mapping[str, str],
    seed: int,
) -> tuple[list[Example], list[Example]]:
    """Variants of the examples, and general text. `predictor` found the `old_spans`."""
    language, general = base.config.text_rules, _general_text(base.config.text_rules)
    marked = [(e, found) for e, found in zip(examples, old_spans, strict=True) if e.spans]
    varied = list(zip(examples, old_spans, strict=True))
    if len(varied) > _MOST_VARIED:
        varied = marked[:: 1 + len(marked) // _MOST_VARIED]
    inventor = Inventor(
        [phrases_of(example, found) for example, found in varied],
        list(map(phrases_of, general, predict_spans(predictor, general))),
        _neighbours(base, [example for example, _ in varied]),
        _listed_names(language),
        base.config.schema,
        rivals,
        seed,
    )
    share = 1 if isinstance(base.preprocessor, WordVectorPreprocessor) else _ENCODER_SHARE
    tokens = min(_VARIANT_TOKENS, _VARIANTS_PER_TOKEN * sum(len(e.tokens) for e in examples))
    return inventor.variants(share * tokens), inventor.general_text(share * _GENERAL_TOKENS)


def _reads_english(language: Language) -> bool:
    return not language.foreign_script(get_language("en").example)


def _general_text(language: Language) -> list[Example]:
    codes = sorted({language.code, *["en"] * _reads_english(language)})
    paths = [path for code in codes if (path := _TEXTS / f"general-{code}.txt").exists()]
    lines = [line for path in paths for line in path.read_text("utf-8").splitlines()]
    texts = (*language.sample_texts(), *lines)
    return [Example(sentence.words, []) for text in texts for sentence in language.read(text)]


def _listed_names(language: Language) -> dict[Meaning, list[str]]:
    return {
        meaning: (ZOO / "lexicons" / name).read_text("utf-8").title().splitlines()
        for meaning, name in _LEXICONS.items()
        if _reads_english(language)
    }


def _neighbours(base: Resources, examples: Sequence[Example]) -> Neighbours:
    """In the base model's table, or else in the zoo's."""
    language = base.config.text_rules
    if isinstance(base.preprocessor, WordVectorPreprocessor):
        return Neighbours(base.table, language, examples)
    name = language.zoo_vectors or get_language("en").zoo_vectors
    table = read_table(Folder(PRESETS[name].folder))
    rows = table.find({language.key(t) for e in examples for t in e.tokens if t.islower()})
    is_its_language = language.zoo_vectors or (rows > 0).sum() >= _ENGLISH_SHARE * len(rows)
    return Neighbours(table, language, examples if is_its_language else [])
