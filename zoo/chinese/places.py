"""Splits an address into its places, as the People's Daily does."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from tfner.corpus.sentence import Sentence
from tfner.text.spans import Span

_DIVISIONS = tuple("省市县区镇乡村州旗盟")
_SHORTEST = 2  # characters


class PlaceSplitter:
    def __init__(self, examples: Iterable[Sentence]) -> None:
        """In `examples`, each place of an address is an entity of its own."""
        self._known = {
            sentence.text[span.start : span.end]
            for sentence in examples
            for span in sentence.spans or []
            if span.label == "LOC"
        }

    def __call__(self, sentence: Sentence) -> Sentence:
        spans = [part for span in sentence.spans or [] for part in self._parts(sentence.text, span)]
        return replace(sentence, spans=spans)

    def _parts(self, text: str, span: Span) -> Iterator[Span]:
        name = text[span.start : span.end]
        if span.label == "LOC" and name not in self._known:
            for cut in range(_SHORTEST, len(name) - _SHORTEST + 1):
                if self._is_boundary(name[:cut], name[cut:]):
                    yield span._replace(end=span.start + cut)
                    yield from self._parts(text, span._replace(start=span.start + cut))
                    return
        yield span

    def _is_boundary(self, outer: str, inner: str) -> bool:
        if inner.startswith((*_DIVISIONS, "自治", "特别", "地区")):  # the rest of the outer name
            return False
        return self._is_place(outer) and self._is_place(inner)

    def _is_place(self, name: str) -> bool:
        return name in self._known or (len(name) > _SHORTEST and name.endswith(_DIVISIONS))
