"""Our models and their peers behind one interface. Nothing is imported until a system is loaded."""

import os
import sys
from collections.abc import Callable, Iterable
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

Found = list[tuple[int, int, str]]

OURS = ("brnn-cnn-ontonotes", "twinet-ontonotes")  # one of each architecture, on the same data
ENGLISH = ("twinet-english-minilm", "twinet-english", *OURS)
SM, LG, TRF = "en_core_web_sm", "en_core_web_lg", "en_core_web_trf"
CHINESE = ("twinet-chinese", "zh_core_web_md")
BERT = "dslim/bert-base-NER"
SYSTEMS_HELP = f"zoo models, folders, spaCy's packages such as {SM}, or {BERT}"

# On paragraphs, spaCy is a little faster with this than with its default.
_SPACY_BATCH = 32
_BERT_WINDOW, _BERT_OVERLAP = 192, 32  # in word pieces


class System(NamedTuple):
    tag: Callable[[str], object]
    pipe: Callable[[Iterable[str]], list[Found]]
    model: Any


def is_spacy(name: str) -> bool:
    return "_core_web_" in name or "_core_news_" in name or name == "xx_ent_wiki_sm"


def is_peer(name: str) -> bool:
    return is_spacy(name) or name == BERT


def load(name: str, threads: int | None = None) -> System:
    """`threads` is for our models."""
    if is_spacy(name):
        return _load_spacy(name)
    if name == BERT:
        return _load_bert()
    import tfner

    tagger = tfner.load(name, threads=threads)
    return System(
        tagger,
        lambda texts: [[(e.start, e.end, e.label) for e in d.entities] for d in tagger.pipe(texts)],
        tagger,
    )


def _load_spacy(name: str) -> System:
    import spacy

    def pipe(texts: Iterable[str]) -> list[Found]:
        return [[(e.start_char, e.end_char, e.label_) for e in doc.ents] for doc in nlp.pipe(texts)]

    # NER alone. In sm and lg it has an encoder of its own; in trf it needs the transformer.
    unused = ["tok2vec", "tagger", "parser", "senter", "attribute_ruler", "lemmatizer"]
    unused += ["morphologizer"]
    nlp = spacy.load(name, exclude=unused)
    nlp.batch_size = _SPACY_BATCH
    return System(nlp, pipe, nlp)


def _load_bert() -> System:
    from transformers import pipeline

    def tag(text: str) -> Found:
        return [(found["start"], found["end"], found["entity_group"]) for found in bert(text)]

    bert = pipeline(
        "token-classification", BERT, aggregation_strategy="first", stride=_BERT_OVERLAP
    )
    bert.tokenizer.model_max_length = _BERT_WINDOW
    return System(tag, lambda texts: list(map(tag, texts)), bert)


def hide_torch(name: str) -> None:
    """spaCy imports PyTorch whenever it can, which would slow the start of its small models."""
    if name not in (TRF, BERT):
        sys.modules["torch"] = None  # type: ignore[assignment]


def megabytes(name: str) -> float:
    if is_spacy(name):
        spec = find_spec(name)
        assert spec and spec.origin
        paths = list(Path(spec.origin).parent.rglob("*"))
    elif name == BERT:
        from huggingface_hub import hf_hub_download

        paths = [Path(hf_hub_download(BERT, "model.safetensors"))]
    else:
        from tfner.storage.folder import model_files
        from tfner.storage.zoo import resolve

        paths = list(model_files(resolve(name)).values())
    return sum(path.stat().st_size for path in paths if path.is_file()) / 1e6


def pin(cores: int) -> None:
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:cores])


def peak_megabytes() -> float:
    # Unlike getrusage, this does not count the memory of the process that started us.
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    return int(status["VmHWM"].split()[0]) * 1024 / 1e6
