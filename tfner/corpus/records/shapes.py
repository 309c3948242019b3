"""A text with its spans, as most tools save it, or tokens with their tags."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from tfner.corpus.counting import COUNTINGS, Mark
from tfner.corpus.limits import MAX_TOKENS, check_length
from tfner.corpus.offsets import Draft
from tfner.corpus.records.fields import (
    Fields,
    get_id,
    get_tokens,
    is_list_of,
    is_turned_down,
    read_mark,
    whole,
)
from tfner.corpus.sentence import Sentence
from tfner.corpus.source import Source, Verdict
from tfner.corpus.tags import paired, tagged_sentence
from tfner.errors import TfnerError
from tfner.text.spans import Offsets
from tfner.trees.brackets import read_trees, tree_words


def read(fields: Fields, key: str, line: int, source: Source) -> Draft:
    """`key` is the one that holds the entities."""
    roles = source.options.roles
    text = fields.get(roles.get("text", "text"), fields.get("data"))
    tokens, entities = get_tokens(fields, roles), fields.get(key) or []
    words, text = (
        tokens if is_list_of(tokens, str) else None,
        text if isinstance(text, str) else None,
    )
    if words is None and text is None:
        raise TfnerError(
            f'no "text" or "tokens" among the keys {list(fields)[:12]}. '
            "Name them, as in --columns text=body,spans=gold or --columns token=words,tag=gold"
        )
    if isinstance(entities, dict):
        draft = Draft(line, Sentence(text or "", []), _cluener_marks(entities, key))
    elif not is_list_of(entities, (dict, list)) or key == "ner_tags":
        rows = paired(line, words or text or "", _tags(entities, key))
        draft = Draft(line, tagged_sentence(line, rows, {"text": text or ""}, source).sentence)
    else:
        marks = [read_mark(item) for item in entities if not is_turned_down(item)]
        if text is None:
            draft = _over_tokens(words or [], marks, "tokenized_text" in fields, line, source)
        else:
            sentence = _with_tree(Sentence(text, [], _offsets(text, tokens)), fields)
            places = sentence.offsets or _aligned(text, words)
            draft = Draft(line, sentence, marks, places, *_habits(fields, key, entities))
    genre = fields["genre"] if isinstance(fields.get("genre"), str) else ""
    return draft._replace(sentence=replace(draft.sentence, id=get_id(fields), genre=genre))


def _habits(fields: Fields, key: str, spans: list[Any]) -> tuple[str, Verdict]:
    """How the record's tool usually counts, and what kind of verdict the record is."""
    if "answer" in fields:  # Prodigy asks whether one span is right, or else for all the spans
        return "characters", "partial" if fields.get("_view_id", "ner") == "ner" else "whole"
    has_doccano_spans = key == "entities" and "relations" in fields
    if key in ("label", "labels") or has_doccano_spans or any("start_offset" in s for s in spans):
        return "utf-16" if fields.get(
            "offsets"
        ) == "utf-16" else "", "whole" if "id" in fields else ""
    return "characters", ""


def _with_tree(sentence: Sentence, fields: Fields) -> Sentence:
    if not isinstance(fields.get("tree"), str):
        return sentence
    trees = [tree for _, tree in read_trees([(1, fields["tree"])], '"tree"')]
    if len(trees) != 1 or len(tree_words(trees[0])) != len(sentence.tokens):
        raise TfnerError('"tree" must be one tree, with a leaf for each of "tokens"')
    return replace(sentence, tree=trees[0], spans=None if fields.get("spans", []) is None else [])


def _tags(value: Any, key: str) -> list[str]:
    tags = value.split() if isinstance(value, str) else value
    if not is_list_of(tags, (str, int, float)):
        raise TfnerError(f'"{key}" must be a list of spans, or of tags by name or by number')
    check_length(len(tags))
    return [str(whole(tag)) for tag in tags]


def _cluener_marks(labels: Fields, key: str) -> list[Mark]:
    """From {label: {name: [[start, last], ...]}}."""
    marks: list[Mark] = []
    for label, names in labels.items():
        if not (isinstance(names, dict) and all(is_list_of(v, list) for v in names.values())):
            raise TfnerError(f'"{key}" must be a list of spans, such as [[0, 3, "PER"]]')
        for name, places in names.items():
            marks += (read_mark([*place, label])._replace(quoted=name) for place in places)
    return COUNTINGS["inclusive"]("", marks, ())


def _over_tokens(
    tokens: list[str], marks: list[Mark], is_gliner: bool, line: int, source: Source
) -> Draft:
    """GLiNER gives the numbers of each entity's first token and of its last."""
    sentence = Sentence.from_tokens(tokens, [])
    words = sentence.offsets or []
    if not all(tokens):
        raise TfnerError("an empty token")
    if marks and not source.options.offsets:
        if not is_gliner:
            raise TfnerError('spans with no "text". If they count tokens, pass --offsets tokens')
        marks = COUNTINGS["tokens"]("", COUNTINGS["inclusive"]("", marks, ()), words)
        marks = [mark._replace(quoted=sentence.text[mark.start : mark.end]) for mark in marks]
    return Draft(line, sentence, marks, words)


def _aligned(text: str, tokens: list[str] | None) -> Sequence[Offsets]:
    if not tokens or len(tokens) > MAX_TOKENS:
        return ()
    aligned = Sentence.from_tokens(tokens, None).spaced_as(text)
    return (aligned.offsets or ()) if aligned.text == text else ()


def _offsets(text: str, tokens: Any) -> list[Offsets] | None:
    if not tokens or not is_list_of(tokens, dict):
        return None
    offsets = []
    position = 0
    for token in tokens:
        start, end = token.get("start"), token.get("end")
        if not (type(start) is type(end) is int and position <= start < end <= len(text)):
            raise TfnerError("tokens need a start and an end, in order and inside the text")
        position = end
        # spaCy makes tokens of spare white space. Ours, which have no other keys, are all meant.
        if len(token) == 2 or not text[start:end].isspace():
            offsets.append((start, end))
    return offsets
