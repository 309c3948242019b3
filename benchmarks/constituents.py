"""What the reader counts in a corpus with trees, and how many of its entities are constituents.

python -m benchmarks.constituents FOLDER
"""

import argparse
from pathlib import Path

from tfner.corpus.reading import read_corpus
from tfner.text.spans import to_tokens
from tfner.trees.binary import binarize


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    sentences = [s for s in read_corpus(parser.parse_args().folder) if s.genre != "pt"]
    entities = before = after = 0
    for sentence in sentences:
        nodes = binarize(sentence.tree) if sentence.tree is not None else []
        for span in to_tokens(sentence.spans or [], sentence.offsets or []):
            matches = [node for node in nodes if node[1:3] == span[:2]]
            entities += 1
            before += any(not node.added for node in matches)
            after += bool(matches)
    tokens = sum(len(sentence.tokens) for sentence in sentences)
    print(f"{len(sentences):,} sentences, {tokens:,} tokens, {entities:,} entities")
    print(f"Constituents: {before / entities:.2%}, and {after / entities:.2%} after binarization")


if __name__ == "__main__":
    main()
