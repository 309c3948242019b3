"""Everything that depends on a model's language, as one object for each set of rules."""

from functools import cache
from pkgutil import resolve_name

from tfner.errors import TfnerError
from tfner.languages.base import Language

# By code and tokenizer version. A model records both, so new rules never reach an old model.
_LANGUAGES = {
    "en": {1: "tfner.languages.english:English"},
    "zh": {1: "tfner.languages.chinese:Chinese"},
    "mul": {2: "tfner.languages.multilingual:Multilingual"},
}
# A code that gains rules of its own, after these have served it, starts them at version 2.
_ANY_OTHER = {1: "tfner.languages.plain:Plain"}


@cache
def get_language(code: str, tokenizer_version: int | None = None) -> Language:
    """With no version, it gives the newest rules, which are those that a new model gets."""
    classes = _ANY_OTHER | _LANGUAGES.get(code, {})
    version = max(classes) if tokenizer_version is None else tokenizer_version
    if version not in classes:
        raise TfnerError(
            f"tokenizer_version {version} is not among this tfner's rules for {code}. Upgrade tfner"
        )
    language: Language = resolve_name(classes[version])(code, version)
    return language


def language_of_script(script: str) -> Language:
    """The first language with rules of its own that is written so, or else the first of all."""
    own = list(map(get_language, _LANGUAGES))
    return next((language for language in own if script and language.script == script), own[0])


def standard_code(text: str) -> str:
    """The shortest ISO 639 code for what a user typed: es for ES, spa, es-MX or Spanish."""
    if text in _LANGUAGES:
        return text
    import pycountry

    code = text.strip().replace("_", "-").partition("-")[0]
    key = {2: "alpha_2", 3: "alpha_3"}.get(len(code), "name")
    if not (found := pycountry.languages.get(**{key: code})):
        raise TfnerError(f"{text!r} is not a language. Give an ISO 639 code, such as en, zh or es")
    return str(getattr(found, "alpha_2", found.alpha_3))
