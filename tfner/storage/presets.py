"""The zoo: one table of the models and word vectors that tfner knows by name."""

from dataclasses import dataclass
from enum import StrEnum
from importlib.util import find_spec
from pathlib import Path

from tfner.errors import TfnerError

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the zoo inside the package. In a checkout it lies beside it.
ZOO = _PACKAGE / "zoo" if (_PACKAGE / "zoo").is_dir() else _PACKAGE.parent / "zoo"


class Use(StrEnum):
    TAGGING = "tagging"
    REDACTION = "redaction"
    WORD_VECTORS = "word vectors"


@dataclass(frozen=True)
class Preset:
    name: str
    language: str
    terms: str  # in short; a model's config and card have them in full
    use: Use = Use.TAGGING
    # The import package that holds its files, if tfner's own wheel does not.
    package: str = ""

    @property
    def allows_commercial_use(self) -> bool:
        return self.terms != _NON_COMMERCIAL

    def find(self) -> Path | None:
        """Its folder, if it is installed. A checkout has every preset's in `zoo/`."""
        if (ZOO / self.name).is_dir():
            return ZOO / self.name
        spec = find_spec(self.package) if self.package else None
        folders = spec.submodule_search_locations if spec else None
        return Path(next(iter(folders))) if folders else None

    @property
    def folder(self) -> Path:
        if folder := self.find():
            return folder
        raise TfnerError(f"{self.name} is not installed. {self.how_to_install}")

    @property
    def how_to_install(self) -> str:
        if not self.package:
            return "Install tfner again"
        return (
            f"Run pip install ./zoo/{self.name} in a checkout of tfner, or, with tfner's Git URL, "
            f'pip install "git+URL#subdirectory=zoo/{self.name}"'
        )


_OPEN, _NON_COMMERCIAL = "CC BY-SA 4.0", "non-commercial use only"
PRESETS = {
    preset.name: preset
    for preset in (
        Preset("brnn-cnn-ontonotes", "en", _NON_COMMERCIAL),
        Preset("twinet-chinese", "zh", _NON_COMMERCIAL),
        Preset("twinet-english", "en", _OPEN),
        Preset("twinet-english-minilm", "en", _OPEN),
        Preset("twinet-multilingual", "mul", _OPEN, package="tfner_multilingual"),
        Preset("twinet-ontonotes", "en", _NON_COMMERCIAL),
        Preset("twinet-personal-data", "en", _OPEN, Use.REDACTION),
        Preset("glove-english", "en", "CC0", Use.WORD_VECTORS),
    )
}


def preset_at(folder: Path) -> Preset | None:
    """The preset that is installed in this folder. None for a folder of the user's."""
    return next((preset for preset in PRESETS.values() if preset.find() == folder), None)
