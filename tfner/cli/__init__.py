"""The command line. Each command is a module with `configure` and `run`."""

import argparse
import io
import logging
import os
import sys
from collections.abc import Sequence

from tfner import __version__
from tfner.cli import convert, evaluate, export, listing, publish, redact, restore, tag, train
from tfner.errors import TfnerError
from tfner.text.characters import printable

_COMMANDS = {
    "tag": tag,
    "redact": redact,
    "restore": restore,
    "evaluate": evaluate,
    "train": train,
    "convert": convert,
    "export": export,
    "publish": publish,
    "list": listing,
}


class _StandardError(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        from tqdm import tqdm

        tqdm.write(printable(record.getMessage()), sys.stderr)  # above any progress bar


def _show_log() -> None:
    logger = logging.getLogger("tfner")
    if not any(isinstance(handler, _StandardError) for handler in logger.handlers):
        logger.addHandler(_StandardError())
        logger.setLevel(logging.INFO)
        logger.propagate = False  # TensorFlow's libraries give the root logger a handler


def main(arguments: Sequence[str] | None = None) -> int:
    # No abbreviations: a later flag must never make a script's flag ambiguous.
    parser = argparse.ArgumentParser("tfner", description="Named entities.", allow_abbrev=False)
    parser.add_argument("--version", action="version", version=f"tfner {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)
    for name, module in _COMMANDS.items():
        summary = module.__doc__
        module.configure(
            commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        )
    options = parser.parse_args(arguments)
    _show_log()
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    os.environ["KERAS_BACKEND"] = "tensorflow"  # whatever the user's own programs run on
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
    try:
        _COMMANDS[options.command].run(options)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader has what it wanted. Python would complain as it flushes on the way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (TfnerError, OSError) as error:
        print(f"tfner: {printable(str(error))}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
