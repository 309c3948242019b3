"""Where a run keeps its checkpoints and logs until its model is saved."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tfner.errors import TfnerError
from tfner.files import HIDDEN, claimed
from tfner.storage import names
from tfner.storage.config import CONFIG_FILE
from tfner.storage.saving import Output, claim_output, remove_files, remove_model

STAGES = PARSER, TAGGER = ("parser", "tagger")
_SAVING_MARK = "saving"


class WorkFolder:
    def __init__(self, output: Path) -> None:
        beside = output.parent / f"{output.name}.partial"
        # Beside a mount point, as with docker -v, nothing would outlast the container.
        is_alone = os.path.ismount(output) or not os.access(output.parent, os.W_OK)
        goes_inside = is_alone and output.is_dir() and not beside.exists()
        self.path = output / f"{HIDDEN}.partial" if goes_inside else beside
        self.rescued_model = self.path / "weights"
        self._output = output

    def checkpoint(self, stage: str) -> Path:
        return self.path / f"{stage}.npz"

    def checkpoints(self) -> list[Path]:
        return [path for path in map(self.checkpoint, STAGES) if path.exists()]

    def logs(self, stage: str) -> Path:
        return self.path / names.LOGS / stage

    def log_files(self) -> list[str]:
        paths = (path for stage in STAGES for path in self.logs(stage).glob("events.out.tfevents*"))
        return [path.relative_to(self.path).as_posix() for path in paths]

    def is_finished(self) -> bool:
        return (self._output / CONFIG_FILE).exists() and not self.checkpoints()

    def mark_saving(self) -> None:
        """From now on the output may hold this run's own model, which --resume may replace."""
        self.path.mkdir(exist_ok=True)
        (self.path / _SAVING_MARK).touch()

    def clear(self) -> None:
        """Removes only what a run writes."""
        remove_model(self.rescued_model)
        remove_files(self.path, self.log_files())
        for path in (*self.checkpoints(), self.path / _SAVING_MARK):
            path.unlink(missing_ok=True)
        with suppress(OSError):
            self.path.rmdir()

    @contextmanager
    def claim(self, *, resume: bool, overwrite: bool) -> Iterator[Output]:
        """Fails before any work if the model could not be saved, or if work would be lost."""
        with claim_output(self._output) as output:
            if (self.path / CONFIG_FILE).exists() or self.path.is_file():
                raise TfnerError(f"{self.path} is in the way of this run's checkpoints. Move it")
            output.check(overwrite=overwrite or (resume and (self.path / _SAVING_MARK).exists()))
            if self.checkpoints() and not resume and not overwrite:
                raise TfnerError(
                    f"{self.path} holds an unfinished run. "
                    "Pass --resume to go on, or --overwrite to start again"
                )
            with claimed(self.path):  # fails if the folder cannot be written
                pass
            if not resume:
                self.clear()
            yield output
