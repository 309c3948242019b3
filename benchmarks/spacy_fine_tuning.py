"""The peer for new labels: the NER of spaCy's en_core_web_lg, fine-tuned on the same files.

python -m benchmarks.spacy_fine_tuning DATA [--tasks NAME ...]
"""

import argparse
import random
from pathlib import Path
from typing import Any

import spacy
from spacy.tokens import Doc
from spacy.training import Example

from benchmarks.fine_tuning import TASKS, Task
from tfner.corpus.reading import read_corpus
from tfner.corpus.scoring import score
from tfner.corpus.sentence import Sentence
from tfner.text.spans import Span, to_tokens

_EPOCHS, _PATIENCE, _BATCH = 30, 5, 8


def token_spans(sentence: Sentence) -> list[Span]:
    return to_tokens(sentence.spans or [], sentence.offsets or [])


def f1(nlp: Any, sentences: list[Sentence], labels: set[str]) -> float:
    docs = nlp.pipe(Doc(nlp.vocab, words=sentence.tokens) for sentence in sentences)
    found = ([Span(e.start, e.end, e.label_) for e in d.ents if e.label_ in labels] for d in docs)
    return 100 * score(map(token_spans, sentences), found).f1


def fine_tuned_f1(task: Task, data: Path) -> float:
    """On test, of the epoch that is best on dev."""
    spacy.util.fix_random_seed(0)
    nlp: Any = spacy.load("en_core_web_lg", enable=["ner"])
    train, dev, test = (read_corpus(data / name) for name in task)
    labels = {span.label for sentence in train for span in sentence.spans or []}
    for label in sorted(labels):
        nlp.get_pipe("ner").add_label(label)
    examples = []
    for sentence in train:
        plain, gold = (Doc(nlp.vocab, words=sentence.tokens) for _ in range(2))
        gold.set_ents([spacy.tokens.Span(gold, *span) for span in token_spans(sentence)])
        examples.append(Example(plain, gold))
    optimizer, best = nlp.resume_training(), (0.0, 0, b"")
    for epoch in range(_EPOCHS):
        random.shuffle(examples)
        for batch in spacy.util.minibatch(examples, _BATCH):
            nlp.update(batch, sgd=optimizer, drop=0.1)
        best = max(
            best, (f1(nlp, dev, labels), epoch, nlp.get_pipe("ner").to_bytes(exclude=["vocab"]))
        )
        if epoch - best[1] >= _PATIENCE:
            break
    nlp.get_pipe("ner").from_bytes(best[2], exclude=["vocab"])
    return f1(nlp, test, labels)


def main() -> None:
    names = [name for name, task in TASKS.items() if task.dev]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--tasks", nargs="+", choices=names, default=names)
    options = parser.parse_args()
    for name in options.tasks:
        print(f"{name}: {fine_tuned_f1(TASKS[name], options.data):.2f}", flush=True)


if __name__ == "__main__":
    main()
