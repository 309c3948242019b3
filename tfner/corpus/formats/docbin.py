"""spaCy's DocBin, the .spacy files that it trains on."""

import zlib
from collections.abc import Iterator

from tfner.corpus.limits import check_length
from tfner.corpus.records import read_records
from tfner.corpus.source import Located, Source
from tfner.errors import MissingExtraError, TfnerError

MAX_UNPACKED_BYTES = 512 << 20  # spaCy holds all of it in memory


def recognizes(source: Source) -> bool:
    return source.path.suffix.lower() == ".spacy"


def read(source: Source) -> Iterator[Located]:
    try:
        from spacy.tokens import DocBin
        from spacy.vocab import Vocab
    except ImportError:
        raise MissingExtraError(f"{source.path} needs spaCy. Run pip install spacy") from None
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
        try:
            check_length(len(tokens))
        except TfnerError as error:
            raise source.error(number, error) from None
    records = (document.to_json() for document in documents.get_docs(Vocab()))
    yield from read_records(enumerate(records, 1), source)
