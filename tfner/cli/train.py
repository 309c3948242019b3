"""Train a model from a recipe, or fine-tune one on your own data."""

import argparse
import gc
import logging
import os
import platform
from contextlib import nullcontext
from pathlib import Path

from tfner.cli.options import MODEL_HELP, add_corpus_options, add_overwrite, corpus_options
from tfner.errors import TfnerError, require_train_extra
from tfner.labels import Meaning, parse_meaning
from tfner.text.characters import printable
from tfner.train.loop.cluster import is_chief
from tfner.train.loop.work_folder import WorkFolder
from tfner.train.recipe import Source
from tfner.train.recipes.job import plan

_log = logging.getLogger(__name__)


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("recipe", nargs="?", type=Path, metavar="RECIPE.toml")
    add("--from", dest="base", metavar="MODEL", help=f"start from {MODEL_HELP}")
    add("--train", nargs="+", action="extend", default=[], type=Path, metavar="DATA")
    add("--dev", type=Path, metavar="DATA", help="(a tenth of the training data)")
    add("--output", type=Path, metavar="DIR", help="(with a recipe: trained/NAME)")
    add("--data", type=Path, default=Path(), metavar="DIR", help="where the recipe's paths start")
    add("--keep-labels", action="store_true", help="with --from, add to the model's labels")
    add(
        "--meaning",
        action="append",
        default=[],
        metavar="LABEL=MEANING",
        help=f"what a label marks: {', '.join(Meaning)}; repeatable",
    )
    add("--language", metavar="CODE", help="such as en, zh or es (by the script: en or zh)")
    add("--encoder", metavar="NAME", help="a BERT-family model's Hub name or folder")
    add("--epochs", type=int, help="in place of the recipe's")
    add("--seed", type=int, help="in place of the recipe's")
    add("--resume", action="store_true", help="go on from the last checkpoint")
    add_overwrite(parser)
    add_corpus_options(parser)


def _meaning(flag: str) -> tuple[str, Meaning]:
    label, _, word = flag.rpartition("=")
    if not label:
        raise TfnerError(f"Write --meaning LABEL=MEANING, as in CUSTOMER=person, not {flag!r}")
    return label.strip(), parse_meaning(word)


def run(options: argparse.Namespace) -> None:
    if not options.recipe and not (options.train and options.output):
        raise TfnerError("Give a recipe, or --train DATA and --output DIR")
    if options.keep_labels and not options.base:
        raise TfnerError("--keep-labels needs --from MODEL")

    def source(path: Path) -> Source:
        if not path.exists() and not (options.data / path).exists():
            raise TfnerError(f"{path} does not exist")
        return Source(
            path=str(path.absolute() if path.exists() else path), **corpus_options(options)
        )

    def given(*keys: str) -> dict[str, object]:
        return {key: value for key in keys if (value := getattr(options, key)) is not None}

    if options.encoder and Path(options.encoder).is_dir():
        options.encoder = os.path.abspath(options.encoder)
    job = plan(
        recipe_path=options.recipe,
        base=options.base,
        train=[source(path) for path in options.train],
        dev=source(options.dev) if options.dev else None,
        keys=given("language", "encoder"),
        training=given("epochs", "seed"),
        meanings=dict(map(_meaning, options.meaning)),
        data=options.data,
        output=options.output,
        keep_labels=options.keep_labels,
    )
    work, resume, overwrite = WorkFolder(job.output), options.resume, options.overwrite
    if resume and not overwrite and work.is_finished():
        _log.warning("%s is finished; there is nothing to resume", job.output)
        return
    with work.claim(resume=resume, overwrite=overwrite) if is_chief() else nullcontext() as output:
        require_train_extra("Training")
        # TensorFlow leaves oneDNN off on older x86 CPUs, where it still trains twice as fast.
        if platform.machine() in ("x86_64", "AMD64"):
            os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")
        gc.set_threshold(200_000)  # or it walks the whole corpus again and again while reading it
        from tfner.train.recipes.run_job import run_job

        if report := run_job(job, output, resume=resume):
            print(printable(report))
