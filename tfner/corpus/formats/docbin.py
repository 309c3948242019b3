"""spaCy's DocBin, the .spacy files that it trains on."""

import zlib
from collections.abc import Iterator
from importlib.util import find_spec
from typing import Any

from tfner.corpus.limits import check_length
from tfner.corpus.records import read_records
from tfner.corpus.source import CorpusFile, Entry
from tfner.errors import MissingExtraError, TfnerError

MAX_UNPACKED_BYTES = 512 << 20  # spaCy holds all of it in memory


def require_spacy() -> None:
    if not find_spec("spacy"):
        raise MissingExtraError("A .spacy file needs spaCy. Run pip install spacy")


def read(source: CorpusFile) -> Iterator[Entry]:
    require_spacy()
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
