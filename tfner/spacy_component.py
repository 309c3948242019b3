"""`nlp.add_pipe("tfner")`. spaCy imports this through an entry point; tfner itself never does."""

from collections.abc import Iterable, Iterator
from itertools import tee

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import filter_spans

from tfner.storage.zoo import DEFAULT_MODEL
from tfner.tagging.loading import load


class Component:
    """Tags `doc.text`, and widens each entity to spaCy's tokens. Entities already set are kept."""

    def __init__(self, model: str, threads: int | None) -> None:
        self._options = (model, threads)
        self._tagger = load(model, threads=threads)
        self.labels = self._tagger.labels

    def __reduce__(self) -> tuple[type, tuple[str, int | None]]:
        return Component, self._options

    def __call__(self, doc: Doc) -> Doc:
        (doc,) = self.pipe([doc])
        return doc

    def pipe(self, docs: Iterable[Doc], batch_size: int = 0) -> Iterator[Doc]:
        docs, ahead = tee(docs)
        for found, doc in zip(self._tagger.pipe(doc.text for doc in ahead), docs, strict=True):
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


@Language.factory(
    "tfner",
    default_config={"model": DEFAULT_MODEL, "threads": None},
    assigns=["doc.ents", "token.ent_iob", "token.ent_type"],
)
def make_component(nlp: Language, name: str, model: str, threads: int | None) -> Component:
    return Component(model, threads)
