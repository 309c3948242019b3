"""Tags tokens with onnxruntime and nothing of tfner.

tfner export twinet-english exported --format onnx
python export/with_onnxruntime.py exported "Maria Okafor left Lisbon on Friday ."

Each argument is a sentence, with spaces between its tokens. `start` and `end` count tokens.
brnn-cnn-ontonotes works in the same way.
"""

import json
import os
import sys
from pathlib import Path
from typing import Any

# ONNX Runtime reports its use to Microsoft unless this is set before it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import numpy as np
import onnxruntime


def tag(session: Any, sentences: list[list[str]]) -> list[list[dict[str, Any]]]:
    width = max([1, *map(len, sentences)])
    padded = np.array([tokens + [""] * (width - len(tokens)) for tokens in sentences], object)
    all_tags, all_scores = session.run(["tags", "scores"], {"tokens": padded})
    results = []
    for tokens, tags, scores in zip(sentences, all_tags, all_scores, strict=True):
        entities: list[dict[str, Any]] = []
        for place, (token, tag, score) in enumerate(zip(tokens, tags, scores, strict=False)):
            if tag.startswith("B-"):
                entity = {"text": token, "label": tag[2:], "start": place, "end": place + 1}
                entities.append(entity | {"score": round(float(score), 4)})
            elif tag.startswith("I-"):
                entities[-1]["text"] += f" {token}"
                entities[-1]["end"] += 1
        results.append(entities)
    return results


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    model = onnxruntime.InferenceSession(Path(sys.argv[1], "tokens-to-tags.onnx"))
    for found in tag(model, [sentence.split() for sentence in sys.argv[2:]]):
        print(json.dumps(found))
