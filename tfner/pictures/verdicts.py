"""What became of each node of a tree, and which branches are worth drawing."""

from collections.abc import Sequence
from typing import NamedTuple

from tfner.trees.binary import BinaryTree, JudgedTree, ancestors_win

CANDIDATE_FROM = 0.05


class Verdict(NamedTuple):
    label: str
    probability: float
    lost_to: str  # empty for an entity


def verdicts(tree: JudgedTree) -> dict[int, Verdict]:
    """By node, for the entities and the other candidates. Ancestors come first, and win."""
    candidates = (
        (index, node.start, node.end)
        for index, (node, guess) in enumerate(zip(tree.nodes, tree.guesses, strict=True))
        if guess[1] > guess[2]
    )
    entities, found, winner = set(ancestors_win(candidates)), {}, ""
    for index, (label, probability, no_entity) in enumerate(tree.guesses):
        if index in entities:
            found[index], winner = Verdict(label, probability, ""), label
        elif probability > no_entity:
            found[index] = Verdict(label, probability, f"ancestor {winner}")
        elif probability >= CANDIDATE_FROM:
            found[index] = Verdict(label, probability, f"“no entity” {no_entity:.2f}")
    return found


def ancestors(nodes: BinaryTree, chosen: Sequence[int]) -> set[int]:
    found: set[int] = set()
    for index in chosen:
        while (index := nodes[index].parent) >= 0 and index not in found:
            found.add(index)
    return found
