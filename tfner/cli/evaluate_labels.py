"""Makes a model's labels and a corpus's labels meet, by `--map` and `--labels`."""

import logging
from collections.abc import Collection

from tfner.errors import TfnerError
from tfner.labels import CORE_MEANINGS, Schema

logger = logging.getLogger(__name__)

Names = dict[str, str]  # from a label to its new name

_MOST_LISTED = 30


def read_map(items: list[str]) -> Names:
    renamed: Names = {}
    for item in items:
        old, _, new = map(str.strip, item.partition("="))
        if not old or not new or "=" in new:
            raise TfnerError(f"--map takes pairs, as in PERSON=PER,GPE=LOC, not {item!r}")
        if renamed.setdefault(old, new) != new:
            raise TfnerError(f"--map renames {old} to both {renamed[old]} and {new}. Keep one")
    return renamed


def scored_names(
    of_model: Collection[str], of_corpus: Collection[str], renamed: Names, chosen: Collection[str]
) -> tuple[Names, Names]:
    """The name that each of the model's labels is scored under, and each of the corpus's."""
    model = {old: renamed.get(old, old) for old in of_model}
    # A label that others are renamed to is the corpus's own, so it stays as it is there.
    corpus = {old: old if old in renamed.values() else renamed.get(old, old) for old in of_corpus}
    names = {*model.values(), *corpus.values()}
    if absent := set(chosen) - names:
        raise TfnerError(
            f"--labels: neither the model nor the corpus has {_listed(absent)}. "
            f"Choose from {_listed(names)}"
        )
    if absent := set(renamed) - {*model, *corpus}:
        logger.warning("--map: neither the model nor the corpus has %s", _listed(absent))
    marked = {new for new in corpus.values() if not chosen or new in chosen}
    if unknown := marked - set(model.values()):
        likely = _likely_map(set(model) - set(renamed) - marked, marked)
        example = ",".join(map("=".join, (renamed | likely).items())) if likely else "OLD=NEW"
        logger.warning(
            "The model has no label %s; those entities count as missed. "
            "Rename labels with --map %s, or choose some with --labels",
            *(_listed(unknown), example),
        )
    return model, corpus


def _likely_map(of_model: Collection[str], of_corpus: Collection[str]) -> Names:
    """For each of the model's labels, the one of the corpus's that seems to mean the same."""
    renaming, meaning = {}, Schema().meaning
    for label in sorted(of_model):
        same = [other for other in of_corpus if other.casefold() == label.casefold()]
        if not same and meaning(label) in CORE_MEANINGS:  # two kinds of value are not alike
            same = [other for other in of_corpus if meaning(other) == meaning(label)]
        if same:
            renaming[label] = min(same)
    return renaming


def _listed(labels: Collection[str]) -> str:
    return ", ".join(sorted(labels)[:_MOST_LISTED]) + "..." * (len(labels) > _MOST_LISTED)
