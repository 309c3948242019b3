"""A whole page of documents, written as they come. Its summary comes last, and is shown first."""

import html
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence

from tfner.labels import Meaning, Schema
from tfner.pictures.labels import UNSURE_BELOW, meaning
from tfner.pictures.marks import SCORE_HINT, STYLE, UNSURE_MEANING, UNSURE_SWATCH, escape, swatch
from tfner.text.spans import Entity

_NAMES_SHOWN = 5
_PAGE_STYLE = """\
body { display: flex; flex-direction: column; max-width: 70em; margin: 1em auto; padding: 0 1em;
  font-family: sans-serif }
header { order: -1 }
h1 { font-size: 1.5em }
h2 { font-size: 1.1em; border-top: 1px solid #bbb; padding-top: .8em; break-after: avoid }
h2, td:last-child { overflow-wrap: anywhere }
small { color: #555; font-weight: normal }
table { border-collapse: collapse; font-size: .9em; margin-bottom: 1em }
th, td { padding: .3em .8em .3em 0; text-align: left; vertical-align: baseline }
:is(th, td):nth-child(3) { text-align: right }
@media (max-width: 36em) {
  th { display: none }
  tr { display: grid; grid-template-columns: auto 1fr auto }
  td:last-child { grid-column: span 3 }
}
#unfinished { border: 3px solid #b00; color: #b00; padding: 1em; font-weight: bold }
"""


class Report:
    """The page is `start()`, then `section()` for each document, then `end()`."""

    def __init__(self, language: str, schema: Schema, model: str = "") -> None:
        self._language = language
        self._schema = schema
        self._model = model
        self._documents = 0
        self._unsure = 0
        self._names: defaultdict[str, Counter[str]] = defaultdict(Counter)

    def start(self) -> str:
        # Only the page's end hides the warning, so it shows however a run is stopped.
        return (
            f'<!doctype html>\n<html lang="{html.escape(self._language)}"><head>'
            '<meta charset="utf-8"><meta name="viewport" content="width=device-width">'
            f"<title>Named entities</title>\n<style>\n{_PAGE_STYLE}{STYLE}</style></head><body>\n"
            '<p id="unfinished" lang="en">This report is incomplete: tagging has not reached the '
            "end of the input.</p>\n<main>\n"
        )

    def section(self, name: str, body: str, mentions: Mapping[str, Sequence[Entity]]) -> str:
        self._documents += 1
        for full_name, entities in mentions.items():
            for entity in entities:
                self._names[entity.label]["" if self._is_value(entity.label) else full_name] += 1
                self._unsure += entity.score < UNSURE_BELOW
        title = f"Document {name}" if name.isdecimal() else escape(name) or "Text"
        count = _counted(sum(map(len, mentions.values())), "entity", "entities")
        return f'<section><h2>{title} <small lang="en">{count}</small></h2>\n{body}</section>\n'

    def end(self, labels: Collection[str] = (), min_score: float = 0) -> str:
        """The arguments are the filters that the entities went through, if any."""
        entities = _counted(sum(c.total() for c in self._names.values()), "entity", "entities")
        documents = _counted(self._documents, "document", "documents")
        finder = f", found by <b>{escape(self._model)}</b>" if self._model else ""
        notes = f" Only {escape(', '.join(sorted(labels)))} were kept." if labels else ""
        notes += f" Scores below {min_score:g} were left out." if min_score else ""
        return (
            '</main>\n<header lang="en"><h1>Named entities</h1>\n'
            f"<p>{entities} in {documents}{finder}.{notes}</p>\n{self._key()}</header>\n"
            "<style>#unfinished { display: none }</style></body></html>\n"
        )

    def _key(self) -> str:
        counts = {label: names.total() for label, names in self._names.items()}
        order = sorted(counts, key=lambda label: (self._is_value(label), -counts[label], label))
        rows = [
            (swatch(x), meaning(x, self._schema), f"{counts[x]:,}", self._most_mentioned(x))
            for x in order
        ]
        if self._unsure:
            rows.append((UNSURE_SWATCH, UNSURE_MEANING, f"{self._unsure:,}", ""))
        body = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>\n" for row in rows)
        head = "<tr><th>Label</th><th>Meaning</th><th>Count</th><th>Most mentioned</th></tr>"
        return f"<table>{head}\n{body}</table>\n<p>{SCORE_HINT}</p>" if rows else ""

    def _is_value(self, label: str) -> bool:
        return self._schema.meaning(label) is Meaning.VALUE

    def _most_mentioned(self, label: str) -> str:
        return ", ".join(
            f"<bdi>{escape(name)}</bdi>&nbsp;<small>{count:,}</small>"
            for name, count in self._names[label].most_common(_NAMES_SHOWN)
            if name
        )


def _counted(count: int, one: str, many: str) -> str:
    return f"{count:,} {one if count == 1 else many}"
