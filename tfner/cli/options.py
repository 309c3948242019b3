"""Options that several commands share."""

import argparse
from pathlib import Path
from typing import Any

from tfner.corpus.counting import COUNTINGS
from tfner.corpus.formats import FORMATS
from tfner.errors import TfnerError

MODEL_HELP = "a zoo name, a model folder or hf://user/repo[@revision]"


def comma_list(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]


def add_model_options(parser: argparse.ArgumentParser, whose: str = "each document's") -> None:
    parser.add_argument("--model", help=f"{MODEL_HELP} (one for {whose} language)")
    parser.add_argument("--backend", choices=["onnx", "keras"], default="onnx")
    parser.add_argument("--threads", type=int, help="CPU threads (all that are allowed)")


def add_corpus_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--encoding", default="utf-8", help="of the corpus (%(default)s)")
    parser.add_argument("--corpus-format", choices=list(FORMATS), help="(recognized in each file)")
    parser.add_argument(
        "--columns",
        action="append",
        default=[],
        metavar="ROLE=NAME,...",
        help="the column or JSON key of the token, tag, sentence, text or spans: token=2,tag=gold",
    )
    parser.add_argument("--offsets", choices=list(COUNTINGS), help="what start and end count")
    parser.add_argument("--bare-tags", action="store_true", help="read the tag LOC as I-LOC")
    parser.add_argument(
        "--tag-names", metavar="O,B-X,...", default="", help="for ner_tags that are numbers"
    )
    parser.add_argument(
        "--position-digits",
        action="store_true",
        help="drop the number after each character, as in the Weibo corpus",
    )
    parser.add_argument(
        "--skip-genre", action="append", default=[], metavar="GENRE", help="such as pt; repeatable"
    )


def corpus_options(options: argparse.Namespace) -> dict[str, Any]:
    return {
        "encoding": options.encoding,
        "format": options.corpus_format or "",
        "columns": ",".join(options.columns),
        "offsets": options.offsets or "",
        "bare_tags": options.bare_tags,
        "tag_names": tuple(name.strip() for name in options.tag_names.split(",") if name),
        "position_digits": options.position_digits,
        "skip_genres": tuple(options.skip_genre),
    }


def add_overwrite(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--overwrite", action="store_true", help="replace an earlier result")


def refuse_existing(path: Path, overwrite: bool) -> None:
    if path.is_dir():
        raise TfnerError(f"{path} is a folder. Name a file")
    if path.exists() and path.stat().st_size and not overwrite:
        raise TfnerError(f"{path} exists. Pass --overwrite to replace it")
