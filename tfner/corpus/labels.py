"""Makes a model's labels and a corpus's labels meet."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field

from tfner.labels import CORE_MEANINGS, Schema
from tfner.text.spans import Span

# Labels of one of these meanings stand for each other. Two kinds of value do not.


@dataclass(frozen=True)
class LabelView:
    """Renames labels, and then keeps the chosen ones, or all if none is chosen."""

    renamed: Mapping[str, str] = field(default_factory=dict)
    chosen: Collection[str] = ()

    def for_corpus(self) -> "LabelView":
        """A label that others are renamed to is the corpus's own, so it stays as it is there."""
        targets = set(self.renamed.values())
        renamed = {old: new for old, new in self.renamed.items() if old not in targets}
        return LabelView(renamed, self.chosen)

    def labels(self, labels: Iterable[str]) -> set[str]:
        return {span.label for span in self.spans(Span(0, 0, label) for label in labels)}

    def spans(self, spans: Iterable[Span]) -> list[Span]:
        renamed = (Span(start, end, self.renamed.get(label, label)) for start, end, label in spans)
        return [span for span in renamed if not self.chosen or span.label in self.chosen]


def likely_renaming(
    model_labels: Collection[str], corpus_labels: Collection[str]
) -> dict[str, str]:
    """For each label that the corpus lacks, the one of its labels that seems to mean the same."""
    renaming = {}
    for label in sorted(set(model_labels) - set(corpus_labels)):
        meaning = Schema().meaning(label)
        same = [other for other in corpus_labels if other.casefold() == label.casefold()]
        alike = [
            o for o in corpus_labels if meaning in CORE_MEANINGS and Schema().meaning(o) == meaning
        ]
        if same or alike:
            renaming[label] = min(same or alike)
    return renaming
