"""`nlp.add_pipe("tfner")`. spaCy imports this through an entry point; tfner itself never does."""

import shutil
from collections.abc import Iterable, Iterator
from itertools import tee
from pathlib import Path
from typing import Any, Self

import srsly
from spacy.language import Language
from spacy.scorer import get_ner_prf
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import filter_spans

from tfner.errors import TfnerError
from tfner.tagging.loading import load, model_files
from tfner.tagging.origin import unpack, write_files
from tfner.tagging.tagger import Tagger

_MODEL_FOLDER = "model"


class Component:
    """Tags `doc.text`, and widens each entity to spaCy's tokens. Entities already set are kept."""

    def __init__(self, model: str | None, threads: int | None, context: str) -> None:
        self._model: str | Path | None = model
        self._options: dict[str, Any] = {"threads": threads, "context": context}
        # spacy.load makes the component before it gives it its files, and `model` may be gone.
        self._loaded: Tagger | None = None

    def load(self) -> Tagger:
        self._loaded = self._loaded or load(self._model, **self._options)
        return self._loaded

    @property
    def labels(self) -> tuple[str, ...]:
        try:
            return self.load().labels
        except TfnerError:  # spacy.load asks this early too. Tagging reports the error
            return ()

    def __call__(self, doc: Doc) -> Doc:
        (doc,) = self.pipe([doc])
        return doc

    def pipe(self, docs: Iterable[Doc], batch_size: int = 0) -> Iterator[Doc]:
        docs, ahead = tee(docs)
        for found, doc in zip(self.load().pipe(doc.text for doc in ahead), docs, strict=True):
            taken = {token.i for span in doc.ents for token in span}
            spans = (
                doc.char_span(entity.start, entity.end, entity.label, alignment_mode="expand")
                for entity in found.entities
            )
            free = [
                span for span in spans if span and taken.isdisjoint(range(span.start, span.end))
            ]
            doc.set_ents([*doc.ents, *filter_spans(free)])
            yield doc

    def score(self, examples: Iterable[Example], **options: Any) -> dict[str, Any]:
        return get_ner_prf(examples)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        folder = Path(path, _MODEL_FOLDER).resolve()
        if _MODEL_FOLDER in exclude or (self._model and folder == Path(self._model).resolve()):
            return
        files = model_files(self.load())
        shutil.rmtree(folder, ignore_errors=True)
        write_files(files, folder)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        folder = Path(path, _MODEL_FOLDER).resolve()
        # With no files, the config says which model it is.
        if _MODEL_FOLDER not in exclude and folder.is_dir():
            self._open(folder)
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        files = {} if _MODEL_FOLDER in exclude else model_files(self.load())
        return bytes(srsly.msgpack_dumps(files))

    def from_bytes(self, content: bytes, *, exclude: Iterable[str] = ()) -> Self:
        if _MODEL_FOLDER not in exclude and (files := srsly.msgpack_loads(content)):
            self._open(unpack(files, owner=self))
        return self

    def _open(self, folder: Path) -> None:
        self._model, self._loaded = folder, load(folder, **self._options)


@Language.factory(
    "tfner",
    default_config={"model": None, "threads": None, "context": "document"},
    assigns=["doc.ents", "token.ent_iob", "token.ent_type"],
    default_score_weights={"ents_f": 1.0, "ents_p": 0.0, "ents_r": 0.0, "ents_per_type": None},
)
def make_component(
    nlp: Language, name: str, model: str | None, threads: int | None, context: str
) -> Component:
    return Component(model, threads, context)
