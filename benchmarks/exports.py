"""How closely each export agrees with tfner, and what int8 costs.

python -m benchmarks.exports DATA [MODEL ...]

The exports are run by the examples under export/, in a process that cannot import tfner.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import tfner
from benchmarks.genres import read_genres, score_tagger
from benchmarks.systems import OURS
from benchmarks.test_sets import TEST_SETS
from tfner import cli
from tfner.corpus.scoring import score
from tfner.evaluation import entity_spans, predict_corpus
from tfner.languages import get_language
from tfner.text.spans import Span, to_characters

_EXAMPLES = Path(__file__).parents[1] / "export"
_DEPLOYMENT = """
import json, sys
sys.modules["tfner"] = None
folder, documents = sys.argv[1], json.load(sys.stdin)
if isinstance(documents[0], str):
    from with_saved_model import tag, tf
    model = tf.saved_model.load(folder)
    found = [own for n in range(0, len(documents), 50) for own in tag(model, documents[n : n + 50])]
else:
    from with_onnxruntime import onnxruntime, tag
    model = onnxruntime.InferenceSession(f"{folder}/tokens-to-tags.onnx")
    found = [tag(model, sentences) for sentences in documents]
json.dump(found, sys.stdout)
"""


def deploy(folder: Path, documents: list[Any]) -> list[Any]:
    command = [sys.executable, "-c", _DEPLOYMENT, str(folder)]
    given = json.dumps(documents)
    return list(json.loads(subprocess.check_output(command, input=given, text=True, cwd=_EXAMPLES)))


def as_spans(entities: Iterable[dict[str, Any]]) -> list[Span]:
    return [Span(entity["start"], entity["end"], entity["label"]) for entity in entities]


def from_tokens(folder: Path, texts: list[str]) -> list[list[Span]]:
    """The single ONNX file takes tokens, so it is given tfner's."""
    documents = [list(get_language("en").read(text)) for text in texts]
    found = deploy(folder, [[sentence.words for sentence in own] for own in documents])
    return [
        [
            span
            for sentence, entities in zip(sentences, own, strict=True)
            for span in to_characters(as_spans(entities), sentence.offsets)
        ]
        for sentences, own in zip(documents, found, strict=True)
    ]


def report_precision(title: str, folder: Path, data: Path) -> None:
    wsj, tagger = TEST_SETS["ontonotes-wsj"], tfner.load(folder)
    sentences = wsj.read(data)
    graphs = (path for path in folder.glob("*.onnx") if path.name != "tokens-to-tags.onnx")
    print(
        f"{title}: WSJ F1 {100 * wsj.f1(sentences, predict_corpus(tagger, sentences)):.2f}, "
        f"six genres {score_tagger(read_genres(data), tagger)['mean']:.2f}, "
        f"graphs {sum(path.stat().st_size for path in graphs) / 1e6:.1f} MB",
        flush=True,
    )


def compare(name: str, data: Path, work: Path) -> None:
    texts = [text for documents in read_genres(data).values() for text, _ in documents]
    wanted = list(map(entity_spans, tfner.load(name, context="sentence").pipe(texts)))
    for choice in ("float32", "int8", "saved-model"):
        folder, is_onnx = work / choice, choice != "saved-model"
        cli.main(["export", name, str(folder), "--precision" if is_onnx else "--format", choice])
        if is_onnx:
            report_precision(f"{name} {choice}", folder, data)
        found = from_tokens(folder, texts) if is_onnx else map(as_spans, deploy(folder, texts))
        agreement = 100 * score(wanted, found).f1
        count = sum(map(len, wanted))
        print(f"{name} {choice}: agreement {agreement:.2f} on {count} entities", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("models", nargs="*", default=OURS)
    options = parser.parse_args()
    for name in options.models:
        with tempfile.TemporaryDirectory() as work:
            compare(name, options.data, Path(work))


if __name__ == "__main__":
    main()
