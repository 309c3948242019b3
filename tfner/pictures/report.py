"""A whole page of documents, written as they come. Its summary comes last, and is shown first."""

import html
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import islice

from tfner.labels import Meaning, Schema
from tfner.pictures.labels import UNSURE_BELOW, meaning
from tfner.pictures.marks import SCORE_HINT, STYLE, UNSURE_MEANING, UNSURE_SWATCH, escape, swatch
from tfner.text.spans import Entity

# A name, its label, its mentions, and the ids of its documents by their sections' numbers.
IndexRow = tuple[str, str, int, Mapping[int, str]]

_NAMES_SHOWN = 5
_PAGE_STYLE = """\
body { display: flex; flex-direction: column; max-width: 70em; margin: 1em auto; padding: 0 1em;
  font-family: sans-serif }
header { order: -1 }
h1 { font-size: 1.5em }
h2 { font-size: 1.1em; border-top: 1px solid #bbb; padding-top: .8em; break-after: avoid }
h2, li, td:last-child { overflow-wrap: anywhere }
small { color: #555; font-weight: normal }
table { border-collapse: collapse; font-size: .9em; margin-bottom: 1em }
th, td { padding: .3em .8em .3em 0; text-align: left; vertical-align: baseline }
:is(th, td):nth-child(3) { text-align: right }
@media (max-width: 36em) {
  th { display: none }
  tr { display: grid; grid-template-columns: auto 1fr auto }
  td:last-child { grid-column: span 3 }
}
#index, #left-out ul { max-height: 50vh; overflow: auto }
#index a { margin-right: .6em }
tr:target { background: #ffc }
@media print { #index, #left-out ul { max-height: none } }
#unfinished, #left-out { border: 3px solid #b00; color: #b00; padding: 1em; margin: 1em 0 }
#unfinished { font-weight: bold }
"""


class Report:
    """The page is `start()`, then `section()` for each document, then `end()`."""

    def __init__(self, language: str, schema: Schema) -> None:
        self._language = language
        self._schema = schema
        self._documents = 0
        self._unsure = 0
        self._counts: Counter[str] = Counter()

    def start(self) -> str:
        # Only the page's end hides the warning, so it shows however a run is stopped.
        return (
            f'<!doctype html>\n<html lang="{html.escape(self._language)}"><head>'
            '<meta charset="utf-8"><meta name="viewport" content="width=device-width">'
            f"<title>Named entities</title>\n<style>\n{_PAGE_STYLE}{STYLE}</style></head><body>\n"
            '<p id="unfinished" lang="en">This report is incomplete: tagging has not reached the '
            "end of the input.</p>\n<main>\n"
        )

    def section(self, name: str, body: str, entities: Sequence[Entity], language: str) -> str:
        self._documents += 1
        self._counts.update(entity.label for entity in entities)
        self._unsure += sum(entity.score < UNSURE_BELOW for entity in entities)
        count = _counted(len(entities), "entity", "entities")
        return (
            f'<section id="document-{self._documents}" lang="{html.escape(language)}">'
            f'<h2>{_title(name)} <small lang="en">{count}</small></h2>\n{body}</section>\n'
        )

    def end(
        self,
        index: Sequence[IndexRow],
        models: Collection[str] = (),
        left_out: Sequence[str] = (),
        labels: Collection[str] = (),
        min_score: float = 0,
    ) -> str:
        """`labels` and `min_score` are the filters that the entities went through, if any."""
        entities = _counted(self._counts.total(), "entity", "entities")
        documents = _counted(self._documents, "document", "documents")
        finder = f", found by <b>{escape(', '.join(sorted(models)))}</b>" if models else ""
        notes = f" Only {escape(', '.join(sorted(labels)))} were kept." if labels else ""
        notes += f" Scores below {min_score:g} were left out." if min_score else ""
        return (
            '</main>\n<header lang="en"><h1>Named entities</h1>\n'
            f"<p>{entities} in {documents}{finder}.{notes}</p>\n{_left_out(left_out)}"
            f"{self._key(index)}{_index(index) if self._documents > 1 else ''}</header>\n"
            "<style>#unfinished { display: none }</style></body></html>\n"
        )

    def _key(self, index: Sequence[IndexRow]) -> str:
        counts = self._counts
        order = sorted(counts, key=lambda label: (self._is_value(label), -counts[label], label))
        rows = [
            (swatch(x), meaning(x, self._schema), f"{counts[x]:,}", self._most_mentioned(index, x))
            for x in order
        ]
        if self._unsure:
            rows.append((UNSURE_SWATCH, UNSURE_MEANING, f"{self._unsure:,}", ""))
        body = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>\n" for row in rows)
        head = "<tr><th>Label</th><th>Meaning</th><th>Count</th><th>Most mentioned</th></tr>"
        return f"<table>{head}\n{body}</table>\n<p>{SCORE_HINT}</p>" if rows else ""

    def _is_value(self, label: str) -> bool:
        return self._schema.meaning(label) is Meaning.VALUE

    def _most_mentioned(self, index: Sequence[IndexRow], label: str) -> str:
        own = ((number, row) for number, row in enumerate(index, 1) if row[1] == label)
        shown = []
        for number, (name, _, mentions, _) in islice(own, _NAMES_SHOWN):
            text = f"<bdi>{escape(name)}</bdi>&nbsp;<small>{mentions:,}</small>"
            shown.append(f'<a href="#name-{number}">{text}</a>' if self._documents > 1 else text)
        return ", ".join(shown)


def _index(index: Sequence[IndexRow]) -> str:
    rows = []
    for number, (name, label, mentions, where) in enumerate(index, 1):
        links = " ".join(f'<a href="#document-{n}">{_title(where[n])}</a>' for n in where)
        cells = f"<bdi>{escape(name)}</bdi>", swatch(label), f"{mentions:,}", links
        rows.append(f'<tr id="name-{number}"><td>{"</td><td>".join(cells)}</td></tr>\n')
    head = "<tr><th>Name</th><th>Label</th><th>Mentions</th><th>Where</th></tr>"
    table = f'<div id="index" tabindex="0"><table>{head}\n{"".join(rows)}</table></div>\n'
    return f"<h2>Index</h2>\n{table}" if rows else ""


def _left_out(messages: Sequence[str]) -> str:
    items = "".join(f"<li>{escape(message)}</li>\n" for message in messages)
    box = f'<div id="left-out"><b>This report leaves out:</b><ul>\n{items}</ul></div>\n'
    return box if items else ""


def _title(name: str) -> str:
    return f"Document {name}" if name.isdecimal() else escape(name) or "Text"


def _counted(count: int, one: str, many: str) -> str:
    return f"{count:,} {one if count == 1 else many}"
