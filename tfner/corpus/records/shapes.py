"""A text with its spans, as most tools save it, or tokens with their tags."""

from dataclasses import replace
from typing import Any

from tfner.corpus.counting import COUNTINGS, Mark
from tfner.corpus.limits import check_length
from tfner.corpus.records.fields import (
    Fields,
    get_id,
    get_tokens,
    is_list_of,
    is_turned_down,
    read_mark,
    shaped,
)
from tfner.corpus.sentence import Sentence
from tfner.corpus.source import CorpusFile, Coverage, Entry
from tfner.corpus.tags import paired, tagged_sentence
from tfner.errors import TfnerError
from tfner.text.spans import Offsets
from tfner.trees.brackets import read_trees, tree_words


def read(fields: Fields, key: str, line: int, source: CorpusFile) -> Entry:
    """`key` is the one that holds the entities."""
    roles, offsets = source.options.roles, source.options.offsets
    text: Any = fields.get(roles.get("text", "text"), fields.get("data"))
    tokens, entities = get_tokens(fields, roles), fields.get(key) or []
    has_text, has_words = isinstance(text, str), is_list_of(tokens, str)
    if not (has_text or has_words):
        raise TfnerError(
            f'no "text" or "tokens" among the keys {list(fields)[:12]}. '
            "Name them, as in --columns text=body,spans=gold or --columns token=words,tag=gold"
        )
    text, words = text if has_text else "", tokens if has_words else []
    if isinstance(entities, dict):
        sentence, marks = Sentence(text, []), _cluener_marks(entities, key)
    elif key == "ner_tags" or not is_list_of(entities, (dict, list)):
        rows = paired(line, words or text, _tags(entities, key))
        sentence, marks = tagged_sentence(line, rows, {"text": text}, source).sentence, []
    else:
        marks = [read_mark(item) for item in entities if not is_turned_down(item)]
        if not has_text or (words and offsets == "tokens"):
            if not all(words):
                raise TfnerError("an empty token")
            sentence = Sentence.from_tokens(words, []).spaced_as(text)
            marks = _gliner_marks(marks, sentence, fields) if marks and not offsets else marks
        else:
            sentence = _with_tree(Sentence(text, [], _offsets(text, tokens)), fields)
    genre = fields["genre"] if isinstance(fields.get("genre"), str) else ""
    sentence = replace(sentence, id=get_id(fields), genre=genre)
    return Entry(line, sentence, marks, *_habits(fields, key))


def _habits(fields: Fields, key: str) -> tuple[str, Coverage]:
    """How the record's tool usually counts, and how much of the text its user was asked about."""
    if fields.get("answer") == "accept":  # Prodigy
        asks_of_one_span = fields.get("_view_id", "ner") == "ner"
        return "characters", "some" if asks_of_one_span else "all"
    spans = fields.get(key) or []
    has_spans = is_list_of(spans, (dict, list))
    has_doccanos_key = key in ("label", "labels") or (key == "entities" and "relations" in fields)
    if has_spans and (has_doccanos_key or any("start_offset" in span for span in spans)):
        is_from_convert, is_exported = fields.get("offsets") == "utf-16", "id" in fields
        return "utf-16" if is_from_convert else "", "all" if is_exported else ""
    return "characters", ""


def _with_tree(sentence: Sentence, fields: Fields) -> Sentence:
    if not isinstance(fields.get("tree"), str):
        return sentence
    trees = [tree for _, tree in read_trees([(1, fields["tree"])], '"tree"')]
    if len(trees) != 1 or len(tree_words(trees[0])) != len(sentence.tokens):
        raise TfnerError('"tree" must be one tree, with a leaf for each of "tokens"')
    return replace(sentence, tree=trees[0], spans=None if fields.get("spans", []) is None else [])


def _tags(value: Any, key: str) -> list[str]:
    tags = shaped(value.split() if isinstance(value, str) else value, list[int | str], f'"{key}"')
    check_length(len(tags))
    return list(map(str, tags))


def _cluener_marks(labels: Fields, key: str) -> list[Mark]:
    """From {label: {name: [[start, last], ...]}}."""
    return [
        Mark(start, last + 1, label, name)
        for label, names in shaped(labels, dict[str, dict[str, list[Offsets]]], f'"{key}"').items()
        for name, places in names.items()
        for start, last in places
    ]


def _gliner_marks(marks: list[Mark], sentence: Sentence, fields: Fields) -> list[Mark]:
    """From the numbers of each entity's first token and of its last."""
    if "tokenized_text" not in fields:
        raise TfnerError('spans with no "text". If they count tokens, pass --offsets tokens')
    marks = COUNTINGS["tokens"]("", COUNTINGS["inclusive"]("", marks, ()), sentence.offsets or ())
    return [mark._replace(quoted=sentence.text[mark.start : mark.end]) for mark in marks]


def _offsets(text: str, tokens: Any) -> list[Offsets] | None:
    if not tokens or not is_list_of(tokens, dict):
        return None
    offsets = []
    position = 0
    for token in tokens:
        start, end = shaped((token.get("start"), token.get("end")), Offsets, "a token's offsets")
        if not position <= start < end <= len(text):
            raise TfnerError("tokens must be in order and inside the text")
        position = end
        # spaCy makes tokens of spare white space. Ours, which have no other keys, are all meant.
        if len(token) == 2 or not text[start:end].isspace():
            offsets.append((start, end))
    return offsets
