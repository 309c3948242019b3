"""What a model's card says of where it came from: its sources, their terms, and its dev scores."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from tfner.storage.config import Credit, Result
from tfner.train.recipe import Source


def credits(sources: Sequence[Source]) -> tuple[Credit, ...]:
    """A card names each source without the folders of the machine that it was trained on."""
    named: dict[str, Credit] = {}
    for source in sources:
        path = Path(source.path)
        name = path.name if path.is_absolute() or ".." in path.parts else path.as_posix()
        if name not in named or source.credit:
            named[name] = Credit(name=name, credit=source.credit, terms=source.terms)
    return tuple(named.values())


def joined_sources(own: Sequence[Credit], inherited: Sequence[Credit]) -> tuple[Credit, ...]:
    """An inherited source is not listed again where one of the model's own has its credit."""
    credited = {(source.credit, source.terms) for source in own if source.credit}
    others = (source for source in inherited if (source.credit, source.terms) not in credited)
    return tuple(dict.fromkeys((*own, *others)))


def joined_terms(own: str, inherited: str) -> str:
    """A model stays bound by the terms of whatever it started from."""
    return own if inherited in own else f"{inherited} {own}".strip()


def dev_results(scores: Mapping[str, float], dev: Source | None) -> tuple[Result, ...]:
    name = credits([dev])[0].name if dev else "held-out sentences"
    note = "chose the weights"
    return tuple(
        Result(dataset=name, split="dev", metric=metric, value=round(value, 4), note=note)
        for metric, value in scores.items()
    )
