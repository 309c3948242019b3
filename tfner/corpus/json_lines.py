"""JSON Lines: ours and Prodigy's spans, doccano's triples, and Hugging Face's tokens and tags."""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from tfner.corpus.schemes import tags_to_spans
from tfner.corpus.sentence import Sentence
from tfner.errors import TfnerError
from tfner.text.characters import has_tokens
from tfner.text.spans import Offsets, Span
from tfner.trees.brackets import format_tree, read_trees, tree_words

_SPAN_KEYS = ("spans", "entities", "label", "labels")
_TAG_KEYS = ("ner_tags", "tags", "labels", "ner")


def read(
    lines: Iterable[tuple[int, str]], name: str, *, tag_names: Sequence[str] = ()
) -> Iterator[Sentence]:
    marked = False
    first_line = 0
    for number, line in lines:
        if not line.strip():
            continue
        first_line = first_line or number
        try:
            record = json.loads(line)
            if not isinstance(record, dict):
                raise TfnerError("each line must be one JSON object")
            record = {key.lower(): value for key, value in record.items()}
            marked = marked or any(key in record for key in (*_SPAN_KEYS, *_TAG_KEYS, "answer"))
            # Prodigy keeps the examples that its user turned down.
            if record.get("answer") in ("reject", "ignore"):
                print(f"{name}:{number}: skipped, as its answer is not accept", file=sys.stderr)
                continue
            yield _sentence(record, tag_names)
        except TfnerError as error:
            raise TfnerError(f"{name}:{number}: {error}") from None
        except (ValueError, RecursionError) as error:
            reason = getattr(error, "msg", "too deep or too long")
            raise TfnerError(f"{name}:{number}: not one JSON object a line ({reason})") from None
    if first_line and not marked:
        raise TfnerError(f'{name}:{first_line}: no line has "spans", "label" or "ner_tags"')


def _sentence(record: dict[str, Any], tag_names: Sequence[str]) -> Sentence:
    text = record.get("text", record.get("data"))
    tokens: Any = record.get("tokens", record.get("words"))
    genre = record["genre"] if isinstance(record.get("genre"), str) else ""
    tags: Any = next((record[key] for key in _TAG_KEYS if key in record), None)
    # "labels" may hold spans in place of tags.
    tagged = tags is not None and not (isinstance(text, str) and _is_list_of(tags, (dict, list)))
    if _is_list_of(tokens, str) and tagged and not record.get("spans"):
        sentence = Sentence.from_tokens(tokens, _read_tags(tokens, tags, tag_names), genre=genre)
        return sentence.spaced_as(text) if isinstance(text, str) else sentence
    if not isinstance(text, str):
        raise TfnerError('a line needs "text" and "spans", or "tokens" and "ner_tags"')
    spans = _read_spans(text, next((record[key] for key in _SPAN_KEYS if record.get(key)), []))
    sentence = Sentence(text, spans, _read_offsets(text, tokens), genre=genre)
    if isinstance(record.get("tree"), str):
        trees = [tree for _, tree in read_trees([(1, record["tree"])], '"tree"')]
        if len(trees) != 1 or len(tree_words(trees[0])) != len(sentence.tokens):
            raise TfnerError('"tree" must be one tree, with a leaf for each of "tokens"')
        unmarked = record.get("spans", []) is None
        return replace(sentence, tree=trees[0], spans=None if unmarked else spans)
    return sentence


def _is_list_of(value: Any, kinds: type | tuple[type, ...]) -> bool:
    return isinstance(value, list) and all(isinstance(item, kinds) for item in value)


def _whole(value: Any) -> Any:
    """pandas writes whole numbers as floats."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _read_tags(tokens: list[str], tags: Any, names: Sequence[str]) -> list[Span]:
    tags = list(map(_whole, tags)) if isinstance(tags, list) else tags
    if not _is_list_of(tags, (str, int)):
        raise TfnerError("tags must be a list with a name or a whole number for each token")
    if len(tokens) != len(tags):
        raise TfnerError(f"{len(tokens)} tokens but {len(tags)} tags")
    if not all(tokens):
        raise TfnerError("an empty token")
    for tag in tags:
        if isinstance(tag, int) and not 0 <= tag < len(names):
            raise TfnerError(
                f"the tag {tag} is a number with no name. List the names in order with "
                "--tag-names O,B-PER,I-PER,... (a dataset's features have them)"
            )
    return tags_to_spans(names[tag] if isinstance(tag, int) else tag for tag in tags)


def _read_spans(text: str, items: Any) -> list[Span]:
    if not _is_list_of(items, (dict, list)):
        raise TfnerError("spans must be a list of {start, end, label} or of [start, end, label]")
    spans = set()
    for item in items:
        quoted = None
        if isinstance(item, dict):
            item = {key.lower().removesuffix("_offset"): value for key, value in item.items()}
            quoted = item.get("text")
            item = [item.get("start"), item.get("end"), item.get("label")]
        item = list(map(_whole, item))
        if [type(value) for value in item] != [int, int, str] or not item[2].strip():
            raise TfnerError(f"a span needs whole numbers for start and end, and a label: {item}")
        start, end, label = item
        if not 0 <= start < end <= len(text):
            raise TfnerError(f"the span {start}:{end} lies outside the text, 0:{len(text)}")
        if isinstance(quoted, str) and quoted.split() != text[start:end].split():
            raise TfnerError(
                f"the span {start}:{end} holds {text[start:end][:40]!r}, not {quoted[:40]!r}. "
                "Offsets must count code points, not bytes or UTF-16 units"
            )
        inside = [place for place in range(start, end) if has_tokens(text[place])]
        if not inside:
            raise TfnerError(f"the span {start}:{end} holds only white space")
        spans.add(Span(inside[0], inside[-1] + 1, label.strip()))
    ordered = sorted(spans)
    for first, second in pairwise(ordered):
        if second.start < first.end:
            raise TfnerError(
                f"the spans {first.start}:{first.end} and {second.start}:{second.end} overlap"
            )
    return ordered


def _read_offsets(text: str, tokens: Any) -> list[Offsets] | None:
    if not tokens or not _is_list_of(tokens, dict):
        return None
    offsets = []
    position = 0
    for token in tokens:
        start, end = token.get("start"), token.get("end")
        if not (type(start) is type(end) is int and position <= start < end <= len(text)):
            raise TfnerError("tokens need a start and an end, in order and inside the text")
        position = end
        if not text[start:end].isspace():
            offsets.append((start, end))
    return offsets


def format_sentence(sentence: Sentence) -> str:
    spans = None if sentence.spans is None else [span._asdict() for span in sentence.spans]
    record: dict[str, Any] = {"text": sentence.text, "spans": spans}
    if sentence.offsets:
        record["tokens"] = [{"start": start, "end": end} for start, end in sentence.offsets]
    if sentence.tree is not None:
        record["tree"] = format_tree(sentence.tree)
    if sentence.genre:
        record["genre"] = sentence.genre
    return json.dumps(record, ensure_ascii=False) + "\n"
