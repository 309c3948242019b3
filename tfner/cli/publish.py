"""Upload a model and its card to the Hugging Face Hub."""

import argparse
from pathlib import Path

from tfner.cli.options import MODEL_HELP, add_overwrite
from tfner.errors import TfnerError
from tfner.storage.saving import drafting_copy
from tfner.storage.zoo import resolve


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help=MODEL_HELP)
    parser.add_argument("repository", metavar="USER/REPO")
    parser.add_argument(
        "--public", action="store_true", help="otherwise it must be private, as a new one will be"
    )
    parser.add_argument(
        "--dry-run", action="store_true", help="write the folder, and upload nothing"
    )
    parser.add_argument("--output", type=Path, metavar="DIR", help="for --dry-run (./REPO-hub)")
    add_overwrite(parser)


def run(options: argparse.Namespace) -> None:
    from tfner.export.publishing import check_repository, publish, write_repository

    if options.output and not options.dry_run:
        raise TfnerError("--output needs --dry-run")
    source = resolve(options.model)
    repository = check_repository(options.repository)
    if options.dry_run:
        folder = options.output or Path(f"{repository.partition('/')[2]}-hub")
        with drafting_copy(source, folder, overwrite=options.overwrite) as draft:
            write_repository(source, repository, draft)
        print(f"Wrote {folder}")
    else:
        publish(source, repository, public=options.public)
        print(f'Published. Load it with tfner.load("hf://{repository}")')
