"""Each export against the Keras model, on the test sets.

python -m benchmarks.exports DATA
"""

import argparse
import tempfile
from pathlib import Path

import tensorflow as tf

import tfner
from benchmarks.systems import OURS
from benchmarks.test_sets import TEST_SETS, detokenized
from tfner import cli
from tfner.corpus.scoring import score
from tfner.evaluation import entity_spans, predict_corpus
from tfner.export import graph_tokenizer
from tfner.languages import get_language
from tfner.languages.english import English
from tfner.text.spans import Span


def compare_onnx(name: str, data: Path, work: Path) -> None:
    test_set = TEST_SETS["ontonotes-wsj"]
    sentences = test_set.read(data)
    wanted = predict_corpus(tfner.load(name, backend="keras"), sentences)
    print(f"{name} Keras: F1 {100 * test_set.f1(sentences, wanted):.2f}")
    for precision in ("float32", "int8"):
        folder = work / name / precision
        cli.main(["export", name, str(folder), "--precision", precision])
        found = predict_corpus(tfner.load(folder), sentences)
        size = sum(
            (folder / n).stat().st_size
            for n in ("tagger.onnx", "parser.onnx")
            if (folder / n).exists()
        )
        print(
            f"{name} {precision}: F1 {100 * test_set.f1(sentences, found):.2f}, "
            f"agreement {100 * score(wanted, found).f1:.2f}, graphs {size / 1e6:.1f} MB"
        )


def compare_saved_model(data: Path, work: Path) -> None:
    cli.main(["export", "twinet-ontonotes", str(work / "saved"), "--format", "saved-model"])
    model = tf.saved_model.load(str(work / "saved"))
    tagger = tfner.load("twinet-ontonotes", backend="keras", context="sentence")
    for name, test_set in TEST_SETS.items():
        texts = [detokenized(sentence).text for sentence in test_set.read(data)]
        tokens, _ = graph_tokenizer.tokenize(tf.constant(texts), English.rules)
        words = tf.RaggedTensor.from_value_rowids(tokens.words, tokens.documents, len(texts))
        differing = sum(
            own != [word.encode() for read, _ in get_language("en").read(text) for word in read]
            for text, own in zip(texts, words.to_list(), strict=True)
        )
        outputs = model.signatures["serving_default"](texts=tf.constant(texts))
        found: list[list[Span]] = [[] for _ in texts]
        columns = (outputs[key].numpy() for key in ("document", "start", "end", "label"))
        for document, start, end, label in zip(*columns, strict=True):
            found[document].append(Span(start, end, label.decode()))
        agreement = score(map(entity_spans, tagger.pipe(texts)), found).f1
        print(
            f"SavedModel, {name}: {differing} of {len(texts)} sentences tokenized differently, "
            f"agreement {100 * agreement:.2f}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    with tempfile.TemporaryDirectory() as work:
        for name in OURS:
            compare_onnx(name, data, Path(work))
        compare_saved_model(data, Path(work))


if __name__ == "__main__":
    main()
