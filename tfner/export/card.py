"""A model's card, written from its config."""

import html
import json
import re
from dataclasses import asdict
from pathlib import Path

from huggingface_hub import EvalResult, ModelCardData

from tfner.settings import SETTINGS
from tfner.storage.config import ModelConfig

CARD_FILE = "README.md"
_ARCHITECTURES = {
    "brnn-cnn": "BRNN-CNN, which classifies the nodes of a constituency tree",
    "twinet": "Twinet, twisted RNNs under a CRF",
    "sequential": "a BiLSTM that tags each token",
}
_LANGUAGES = {"en": "English", "zh": "Chinese"}
_EXAMPLES = {"en": "Maria Okafor left Lisbon on Friday.", "zh": "王小明昨天从北京飞往上海。"}


def write_card(folder: Path, config: ModelConfig, name: str, address: str = "") -> None:
    """`address` is what `tfner.load` takes, if that is not the name."""
    sources = ", ".join(source.name for source in config.sources)
    scores: list[tuple[str, ...]] = [
        (r.dataset, r.split, r.metric, f"{100 * r.value:.2f}", r.note) for r in config.results
    ]
    sections = [
        f"---\n{_metadata(config, name).to_yaml()}\n---",
        f"# {_plain(name)}",
        _plain(config.description or f"Trained on {sources}."),
        _plain(config.terms),
        f"It finds named entities in {_LANGUAGES[config.language]} with "
        f"{_ARCHITECTURES[config.architecture]}.",
        "## Usage",
        "With the tfner package installed:",
        f"```python\nimport tfner\n\ntagger = tfner.load({json.dumps(address or name)})\n"
        f'print(tagger("{_EXAMPLES[config.language]}").entities)\n```',
        "## Labels",
        _plain(", ".join(config.labels)),
        "## Scores",
        "In percent. `f1` is over exact spans and labels.",
        _table(("Data", "Split", "Metric", "Score", "Note"), scores),
        "## Training data",
        _table(
            ("Source", "Credit", "Terms"),
            [(s.name, s.credit, s.terms or "not recorded") for s in config.sources],
        ),
        *_departures(config),
    ]
    text = "\n\n".join(filter(None, sections)) + "\n"
    (folder / CARD_FILE).write_text(text, "utf-8", "replace")


def _metadata(config: ModelConfig, name: str) -> ModelCardData:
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
    return ModelCardData(
        language=config.language,
        library_name="tfner",
        license="other" if config.terms else None,
        pipeline_tag="token-classification",
        tags=["named-entity-recognition", "onnx", "keras", config.architecture],
        model_name=name,
        eval_results=results or None,
    )


def _plain(text: str) -> str:
    """Text that neither Markdown nor HTML will act on."""
    escaped = html.escape(" ".join(text.split()), quote=False)
    return re.sub(r"[\\`*\[\]|#~$]|(?<!\w)_|_(?!\w)|^[-+=]", r"\\\g<0>", escaped)


def _table(header: tuple[str, ...], rows: list[tuple[str, ...]]) -> str:
    lines = [header, ("---",) * len(header), *(map(_plain, row) for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _departures(config: ModelConfig) -> list[str]:
    published = json.loads(json.dumps(asdict(SETTINGS[config.architecture]())))
    if config.language == "zh":
        published["feature"] = "word-separation"
    own = json.loads(json.dumps(config.network))
    rows: list[tuple[str, ...]] = [
        (key, json.dumps(own[key]), "all training words" if value == -1 else json.dumps(value))
        for key, value in published.items()
        if own.get(key, value) != value
    ]
    if own.get("phrase_sizes"):
        rows.append(("phrase_vectors", "vectors of the words that cover a character", "none"))
    if not rows:
        return []
    return [
        "## Departures from the paper",
        "The defaults follow the paper, where it says. Each row is an option of the recipe.",
        _table(("Option", "Here", "Default"), rows),
    ]
