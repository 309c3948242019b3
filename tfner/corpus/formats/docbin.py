"""spaCy's DocBin, the .spacy files that it trains on."""

import zlib
from collections.abc import Iterable, Iterator
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path
from typing import Any

from tfner.corpus.limits import check_length
from tfner.corpus.records import read_records
from tfner.corpus.sentence import Sentence
from tfner.corpus.source import CorpusFile, Entry
from tfner.corpus.tokenizing import cut_at_spans
from tfner.errors import MissingExtraError, TfnerError
from tfner.files import staged

MAX_UNPACKED_BYTES = 512 << 20  # spaCy holds all of it in memory


def _require_spacy() -> None:
    if not find_spec("spacy"):
        raise MissingExtraError("A .spacy file needs spaCy. Run pip install spacy")


def read(source: CorpusFile) -> Iterator[Entry]:
    _require_spacy()
    return read_records(_records(source), source)


def _records(source: CorpusFile) -> Iterator[tuple[int, dict[str, Any]]]:
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    data = source.path.read_bytes()
    try:
        unpacked = len(zlib.decompressobj().decompress(data, MAX_UNPACKED_BYTES + 1))
        documents = DocBin().from_bytes(data) if unpacked <= MAX_UNPACKED_BYTES else None
    except (zlib.error, ValueError, KeyError, TypeError):
        raise TfnerError(f"{source.path} is not a whole DocBin. Save it again") from None
    if documents is None:
        raise TfnerError(
            f"{source.path} unpacks to over the limit of {MAX_UNPACKED_BYTES >> 20} MiB. Split it"
        )
    for number, tokens in enumerate(documents.tokens, 1):
        with source.at(number):
            check_length(len(tokens))
    for number, document in enumerate(documents.get_docs(Vocab()), 1):
        # spaCy tells a token that is no entity from one of which nothing is known.
        if any(not (token.ent_iob or token.is_space) for token in document):
            source.notice(number, "skipped a document whose entities are missing for some tokens")
        else:
            yield number, {"ents": [], "id": document.user_data.get("id"), **document.to_json()}


def write(sentences: Iterable[Sentence], path: Path) -> None:
    _require_spacy()
    from spacy.tokens import Doc, DocBin
    from spacy.vocab import Vocab

    vocab, documents = Vocab(), DocBin(store_user_data=True)
    for sentence in sentences:
        words, spaces = _spacy_words(sentence)
        document = Doc(vocab, words, spaces)
        if sentence.spans is not None:  # or else spaCy takes the entities to be unknown
            entities: list[Any] = [document.char_span(*span) for span in sentence.spans]
            document.set_ents(entities)
        scores = [sentence.score(span).get("score") for span in sentence.spans or ()]
        document.user_data = {"id": sentence.id, "scores": scores if sentence.scores else None}
        documents.add(document)
    with staged(path) as draft:
        documents.to_disk(draft)


def _spacy_words(sentence: Sentence) -> tuple[list[str], list[bool]]:
    """A Doc has no text of its own. Beyond one space after a word, white space is a word too."""
    text, words, spaces = sentence.text, list[str](), list[bool]()
    tokens = set(cut_at_spans(sentence))
    edges = {edge for place in (*tokens, *(sentence.spans or ())) for edge in place[:2]}
    for start, end in pairwise(sorted({0, len(text), *edges})):
        if words and not spaces[-1] and text[start] == " " and (start, end) not in tokens:
            spaces[-1], start = True, start + 1
        if start < end:
            words.append(text[start:end])
            spaces.append(False)
    return words, spaces
