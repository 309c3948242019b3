"""A model's card, written from its config."""

import html
import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec
from huggingface_hub import EvalResult, ModelCardData

from tfner.encoders import get_encoder
from tfner.pictures.labels import meaning
from tfner.storage import names
from tfner.storage.config import ModelConfig

_LICENSE_NAME = "terms-of-the-training-data"
_OPEN_TERMS = "The weights are under CC BY-SA 4.0, which allows commercial use."


def write_card(folder: Path, config: ModelConfig[Any], name: str, address: str = "") -> None:
    """`address` is what `tfner.load` takes, if that is not the name."""
    scores: list[tuple[str, ...]] = [
        (r.dataset, r.split, r.metric, f"{100 * r.value:.2f}", r.note) for r in config.results
    ]
    sections = [
        f"---\n{_metadata(config, name).to_yaml()}\n---",
        f"# {_plain(name)}",
        _plain(config.description),
        _plain(config.terms),
        f"It finds named entities in {_plain(config.text_rules.name)} with "
        f"{config.architecture.summary}.",
        _plain(get_encoder(config.network.encoder.kind).describe(config.network)),
        config.architecture.describe(config.network),
        "## Usage",
        "With the tfner package installed:",
        f"```python\nimport tfner\n\ntagger = tfner.load({json.dumps(address or name)})\n"
        f'print(tagger("{config.text_rules.example}").entities)\n```',
        "## Labels",
        _labels(config),
        "## Scores",
        "In percent. `f1` is over exact spans and labels.",
        _table(("Data", "Split", "Metric", "Score", "Note"), scores),
        "## Training data",
        _sources(config),
        *_departures(config),
    ]
    _write(folder / names.CARD, sections)
    if config.terms:
        heading = "# Terms of these weights"
        _write(folder / names.LICENSE, [heading, _plain(config.terms), _sources(config)])


def _write(path: Path, sections: list[str]) -> None:
    path.write_text("\n\n".join(filter(None, sections)) + "\n", "utf-8", "replace", "\n")


def _labels(config: ModelConfig[Any]) -> str:
    rows = [(label, meaning(label, config.schema)) for label in config.labels]
    if not any(words for _, words in rows):
        return _plain(", ".join(config.labels))
    return _table(("Label", "Meaning"), rows)


def _sources(config: ModelConfig[Any]) -> str:
    rows = [(s.name, s.credit, s.terms or "not recorded") for s in config.sources]
    return _table(("Source", "Credit", "Terms"), rows)


def _metadata(config: ModelConfig[Any], name: str) -> ModelCardData:
    results = [
        EvalResult(
            task_type="token-classification",
            dataset_type=re.sub(r"[^A-Za-z0-9_.-]+", "-", result.dataset).strip("-.") or "custom",
            dataset_name=result.dataset,
            dataset_split=result.split,
            metric_type=result.metric,
            metric_value=result.value,
        )
        for result in config.results
    ]
    licence: dict[str, Any]
    licence = {"license": "other", "license_name": _LICENSE_NAME, "license_link": names.LICENSE}
    if config.terms == _OPEN_TERMS:
        licence = {"license": "cc-by-sa-4.0"}
    return ModelCardData(
        language=config.language,
        library_name="tfner",
        pipeline_tag="token-classification",
        tags=["named-entity-recognition", "onnx", "keras", config.architecture.name],
        model_name=name,
        eval_results=results or None,
        **(licence if config.terms else {}),
    )


def _plain(text: str) -> str:
    """Text that neither Markdown nor HTML will act on."""
    escaped = html.escape(" ".join(text.split()), quote=False)
    return re.sub(r"[\\`*\[\]|#~$]|(?<!\w)_|_(?!\w)|^[-+=]", r"\\\g<0>", escaped)


def _table(header: tuple[str, ...], rows: Sequence[tuple[str, ...]]) -> str:
    lines = [header, ("---",) * len(header), *(map(_plain, row) for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _departures(config: ModelConfig[Any]) -> list[str]:
    own, published = map(msgspec.to_builtins, (config.network, config.architecture.settings()))
    if "feature" in published:
        published["feature"] = config.text_rules.features[0]
    if config.trains_all_words:
        del published["trainable_words"]
    rows = [
        (key, json.dumps(own[key]), "all training words" if value == -1 else json.dumps(value))
        for key, value in published.items()
        if own[key] != value and key not in config.architecture.left_open
    ]
    rows += [(*row, "none") for row in config.architecture.additions(config.network).items()]
    if not rows:
        return []
    return [
        "## Departures from the paper",
        "The defaults follow the paper, where it says. Each row is an option of the recipe.",
        _table(("Option", "Here", "Default"), rows),
    ]
