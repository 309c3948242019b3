"""Our models and spaCy's behind one interface. Nothing is imported until a system is loaded."""

import os
import sys
from collections.abc import Callable, Iterable
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

Found = list[tuple[int, int, str]]

OURS = ("brnn-cnn-ontonotes", "twinet-ontonotes")
PEERS = ("en_core_web_sm", "en_core_web_lg", "en_core_web_trf")
CHINESE = ("twinet-chinese", "zh_core_web_md")


class System(NamedTuple):
    tag: Callable[[str], object]
    pipe: Callable[[Iterable[str]], list[Found]]
    model: Any


def is_peer(name: str) -> bool:
    return "_core_web_" in name


def language_of(name: str) -> str:
    if is_peer(name):
        return name.partition("_")[0]
    from tfner.storage.config import read_config
    from tfner.storage.zoo import resolve

    return read_config(resolve(name)).language


def load(name: str) -> System:
    if is_peer(name):
        # spaCy imports PyTorch whenever it can, which would slow the start of sm and lg.
        if name == "en_core_web_trf" and (folder := os.environ.get("TRF_PACKAGES")):
            sys.path.append(folder)
        import spacy

        # NER alone. In sm and lg it has an encoder of its own; in trf it needs the transformer.
        unused = ["tok2vec", "tagger", "parser", "senter", "attribute_ruler", "lemmatizer"]
        nlp = spacy.load(name, exclude=unused)
        return System(
            nlp,
            lambda texts: [
                [(e.start_char, e.end_char, e.label_) for e in doc.ents] for doc in nlp.pipe(texts)
            ],
            nlp,
        )
    import tfner

    tagger = tfner.load(name)
    return System(
        tagger,
        lambda texts: [[(e.start, e.end, e.label) for e in d.entities] for d in tagger.pipe(texts)],
        tagger,
    )


def megabytes(name: str) -> float:
    if is_peer(name):
        spec = find_spec(name)
        assert spec and spec.origin
        paths = list(Path(spec.origin).parent.rglob("*"))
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
