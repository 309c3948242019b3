"""Tags raw English text with a SavedModel and nothing of tfner.

tfner export twinet-english saved --format saved-model
python export/with_saved_model.py saved "Maria Okafor left Lisbon on Friday."

brnn-cnn-ontonotes works in the same way.
"""

import json
import sys
from typing import Any

import tensorflow as tf
import tensorflow_text  # noqa: F401  (registers the tokenizer's operations)


def tag(model: Any, texts: list[str]) -> list[list[dict[str, Any]]]:
    outputs = model.signatures["serving_default"](texts=tf.constant(texts))
    names = ("document", "text", "label", "start", "end", "score")
    results: list[list[dict[str, Any]]] = [[] for _ in texts]
    rows = zip(*(outputs[name].numpy().tolist() for name in names), strict=True)
    for document, text, label, start, end, score in rows:
        entity = {"text": text.decode(), "label": label.decode(), "start": start, "end": end}
        results[document].append(entity | {"score": round(score, 4)})
    return results


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    for found in tag(tf.saved_model.load(sys.argv[1]), sys.argv[2:]):
        print(json.dumps(found))
