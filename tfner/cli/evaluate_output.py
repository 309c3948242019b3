"""The formats that `tfner evaluate` prints. The mistakes are printed one at a time."""

import json
from collections.abc import Iterable
from textwrap import indent
from typing import Any

from tfner.text.characters import printable

Mistakes = Iterable[dict[str, Any]] | None  # None if they were not asked for


def _print_text(results: dict[str, Any], mistakes: Mistakes) -> None:
    for mistake in mistakes or ():
        print(printable(_describe(mistake)))
    rows = [
        *results["labels"].items(),
        *((f"genre {genre}", scores) for genre, scores in results["genres"].items()),
        ("all", results),
    ]
    width = max(len(name) for name, _ in rows)
    print(f"{'':{width}}  precision  recall      f1  entities")
    for name, scores in rows:
        print(
            f"{printable(name):{width}}  {100 * scores['precision']:9.2f}  "
            f"{100 * scores['recall']:6.2f}  {100 * scores['f1']:6.2f}  {scores['gold']:8}"
        )


def _describe(mistake: dict[str, Any]) -> str:
    sides = ", ".join(
        f"{side} {span['label']} {span['text']!r}"
        for side in ("gold", "predicted")
        if (span := mistake[side])
    )
    return f"{mistake['kind']}, sentence {mistake['sentence']}: {sides}\n    {mistake['context']}"


def _print_json(results: dict[str, Any], mistakes: Mistakes) -> None:
    text = json.dumps(results, indent=1)
    if mistakes is None:
        print(text)
        return
    print(text.removesuffix("\n}"), ',\n "errors": [', sep="", end="")
    for index, mistake in enumerate(mistakes):
        print("," * bool(index), indent(json.dumps(mistake, indent=1), "  "), sep="\n", end="")
    print("\n ]\n}")


PRINTERS = {"text": _print_text, "json": _print_json}
