"""The dev sentences, none of which is ever trained on."""

import logging

import numpy as np

from tfner.train.data.examples import Data, Example, Group

_SHARE, _MOST = 0.1, 1000
_FEWEST_SENTENCES = 200  # to hold any out of
_TRUSTED_ENTITIES = 200
_HOW_TO_SCORE = (
    f"For a score that you can trust, pass --dev with {_TRUSTED_ENTITIES} entities or more, in "
    "other sentences of the text that you will tag"
)
_log = logging.getLogger(__name__)


def _wording(example: Example) -> str:
    return "".join(example.tokens).casefold()


def hold_out(groups: list[Group]) -> Data:
    """Copies of a sentence all fall on one side."""
    examples = Data(groups, []).examples
    if len(set(map(_wording, examples))) < _FEWEST_SENTENCES:
        return Data(groups, [])
    rng, share = np.random.default_rng(0), min(_SHARE, _MOST / len(examples))
    dev: dict[str, Example] = {}
    shuffled = [[g.examples[i] for i in rng.permutation(len(g.examples))] for g in groups]
    for own in shuffled:
        wanted = len(dev) + round(share * len(set(map(_wording, own))))
        for example in own:
            if len(dev) < wanted:
                dev.setdefault(_wording(example), example)
    groups = [
        group._replace(examples=[example for example in own if _wording(example) not in dev])
        for group, own in zip(groups, shuffled, strict=True)
    ]
    _log.info("No dev data: holding out %d of %d sentences", len(dev), len(examples))
    return Data(groups, list(dev.values()))


def with_dev(groups: list[Group], dev: list[Example]) -> Data:
    """A few short sentences recur in any corpus. They stay, so that its scores compare."""
    trained = set(map(_wording, Data(groups, []).examples))
    unseen = [example for example in dev if _wording(example) not in trained]
    if len(unseen) >= (1 - _SHARE) * len(dev):
        return Data(groups, dev)
    _log.warning("Leaving out %d dev sentences that are also trained on", len(dev) - len(unseen))
    return Data(groups, unseen)


def note_on_score(data: Data) -> str:
    """Empty if the dev score needs no warning."""
    if not data.dev:
        return (
            f"There is no score, since no sentence was held out of the {len(data.examples)} that "
            f"were trained on. {_HOW_TO_SCORE}."
        )
    entities = sum(len(example.spans or []) for example in data.dev)
    if entities < _TRUSTED_ENTITIES:
        return f"The dev score rests on only {entities} entities. {_HOW_TO_SCORE}."
    return ""
