"""A tag for each token, as in Hugging Face datasets: {"tokens", "ner_tags"}."""

from collections.abc import Sequence
from typing import Any

from tfner.corpus.limits import check_length
from tfner.corpus.records.record import SPAN_KEYS, TAG_KEYS, Record, is_list_of, whole
from tfner.corpus.schemes import is_tag
from tfner.corpus.sentence import Sentence
from tfner.corpus.tags import checked_spans, named_tags
from tfner.errors import TfnerError


def recognizes(fields: dict[str, Any]) -> bool:
    tags = _tags(fields)
    spans = fields.get("spans")
    if tags is None or (spans and not is_list_of(spans, str)):  # WikiANN's only repeat its tags
        return False
    if not isinstance(fields.get("text"), str):
        return is_list_of(_tokens(fields), str)
    if is_list_of(tags, (dict, list)):  # "labels" may hold spans
        return False
    if is_list_of(_tokens(fields), str):
        return tags is not fields.get("label") or _are_tags(tags)
    # Beside a bare text, "tags" may be its topics.
    has_spans = any(fields.get(key) and is_list_of(fields[key], (dict, list)) for key in SPAN_KEYS)
    return not has_spans and (tags is fields.get("ner_tags") or _are_tags(tags))


def read(record: Record) -> Sentence:
    text, tokens, tags = record.fields.get("text"), _tokens(record.fields), _tags(record.fields)
    tags = _named(tags.split() if isinstance(tags, str) else tags, record.source.options.tag_names)
    check_length(len(tags))
    if not is_list_of(tokens, str):
        tokens = _split(str(text), len(tags))
    if len(tokens) != len(tags):
        raise TfnerError(f'{len(tokens)} tokens but {len(tags)} tags. "tokens" needs one for each')
    if not all(tokens):
        raise TfnerError("an empty token")
    spans = checked_spans(tags, [record.line] * len(tags), record.source)
    sentence = Sentence.from_tokens(tokens, spans, genre=record.genre)
    return sentence.spaced_as(text) if isinstance(text, str) else sentence


def _tokens(fields: dict[str, Any]) -> Any:
    return fields.get("tokens", fields.get("words", fields.get("text")))


def _tags(fields: dict[str, Any]) -> Any:
    given = [fields[key] for key in TAG_KEYS if key in fields]
    if len(given) > 1 and "ner_tags" not in fields:
        return next(filter(_are_tags, given), given[0])
    return given[0] if given else None


def _are_tags(value: Any) -> bool:
    tags = value.split() if isinstance(value, str) else value
    # A topic such as "e-mail" has the form of a tag, but not the capital.
    return (
        bool(tags)
        and is_list_of(tags, str)
        and all(map(is_tag, tags))
        and any(tag == "o" or tag[0].isupper() for tag in tags)
    )


def _split(text: str, count: int) -> list[str]:
    """At white space, or into characters if that gives each tag a token."""
    words = text.split()
    choices = words, list("".join(words)), list(text)
    return next(
        (tokens for tokens in choices if len(tokens) == count and not text.isascii()), words
    )


def _named(tags: Any, names: Sequence[str]) -> list[str]:
    tags = list(map(whole, tags)) if isinstance(tags, list) else tags
    if not is_list_of(tags, (str, int)):
        raise TfnerError("tags must be a list with a name or a whole number for each token")
    return named_tags(tags, names)
