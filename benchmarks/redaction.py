"""How much personal data redaction hides, how much else it keeps, and how fast, beside Presidio.

python -m benchmarks.redaction DATA [--sets NAME ...] [--presidio SPACY_MODEL] [--errors]

Presidio needs `pip install presidio-analyzer` and spaCy's en_core_web_lg. It reads English alone.
"""

import argparse
import json
import re
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

import tfner
from benchmarks.genres import names, read_genres
from benchmarks.systems import pin
from tfner.redaction.detector import Detector, Excerpt
from tfner.redaction.echoes import Echoes
from tfner.text.spans import Span

ENGLISH = ("everyday", "hard", "presidio", "court", "fresh", "unseen")
OTHERS = ("other-languages", "clinical-es", "fresh-languages")
_OWN = Path(__file__).with_name("personal_data")
# The corpora's labels that count, by the kind of data.
_KINDS = {
    "PERSON": "PERSON NOMBRE_SUJETO_ASISTENCIA NOMBRE_PERSONAL_SANITARIO",
    "ADDRESS": "STREET_ADDRESS ZIP_CODE CALLE",
    "PHONE": "PHONE_NUMBER NUMERO_TELEFONO NUMERO_FAX",
    "EMAIL": "EMAIL_ADDRESS CORREO_ELECTRONICO",
    "CARD": "CREDIT_CARD",
    "IBAN": "IBAN_CODE",
    "IP": "IP_ADDRESS",
    "ID": "US_SSN US_DRIVER_LICENSE CODE ID_SUJETO_ASISTENCIA ID_TITULACION_PERSONAL_SANITARIO "
    "ID_ASEGURAMIENTO ID_CONTACTO_ASISTENCIAL",
}
_KIND_OF = {label: kind for kind, labels in _KINDS.items() for label in labels.split()}
_TITLES = frozenset("mr mrs ms miss dr prof sir sr sra dra".split())
_find_words = re.compile(r"[^\W_]+").finditer

Finder = Callable[[str], list[Span]]


class Case(NamedTuple):
    text: str
    hide: list[list[Span]]  # for each thing, all the places where it stands
    keep: list[list[Span]]
    marked: list[Span] | None = None  # if a corpus has spans, words outside them all should stay


def read_set(data: Path, name: str) -> list[Case]:
    if (own := _OWN / f"{name}.txt").exists():
        return [_marked_up(text) for text in own.read_text("utf-8").split("\n====\n")[1:]]
    lines = (data / "personal-data" / f"{name}.jsonl").read_text("utf-8").split("\n")
    return [_case(json.loads(line)) for line in lines if line]


def _marked_up(source: str) -> Case:
    """⟦KIND what to hide⟧ and ⟪what to keep⟫."""
    case = Case("", [], [])
    for plain, kind, hide, keep in re.findall(r"([^⟦⟪]*)(?:⟦(\w+) ([^⟧]*)⟧|⟪([^⟫]*)⟫)?", source):
        start = len(case.text) + len(plain)
        case = case._replace(text=case.text + plain + hide + keep)
        if hide or keep:
            (case.hide if hide else case.keep).append([Span(start, len(case.text), kind)])
    return case


def _case(record: dict[str, Any]) -> Case:
    text = record["text"]
    if "spans" not in record:
        hide, keep = (
            [
                [Span(m.start(), m.end(), "") for m in re.finditer(re.escape(own), text)]
                for own in record[key]
            ]
            for key in ("hide", "keep")
        )
        return Case(text, hide, keep)
    spans = [Span(span["start"], span["end"], span["label"]) for span in record["spans"]]
    counted = [[span._replace(label=kind)] for span in spans if (kind := _kind(text, span))]
    return Case(text, counted, [], spans)


def _kind(text: str, span: Span) -> str:
    is_postcode = span.label == "TERRITORIO" and re.search(r"\d", text[span.start : span.end])
    return "ADDRESS" if is_postcode else _KIND_OF.get(span.label, "")


def genre_cases(data: Path) -> Iterator[tuple[str, list[Case]]]:
    for genre, documents in read_genres(data, "test").items():
        people = ([n for n in names(text, spans) if n.label == "PER"] for text, spans in documents)
        yield (
            genre,
            [
                Case(text, [[own] for own in found], [], [Span(*span) for span in spans])
                for (text, spans), found in zip(documents, people, strict=True)
            ],
        )


def ours(text: str) -> list[Span]:
    detector = Detector()
    return detector.finish(text, detector.read([Excerpt(text)])[0], Echoes())


def presidio(model: str) -> Any:
    import spacy
    import tldextract
    from presidio_analyzer import AnalyzerEngine
    from presidio_analyzer.nlp_engine import (
        NerModelConfiguration,
        NlpEngineProvider,
        SpacyNlpEngine,
    )

    # By default it would fetch the list of public suffixes.
    vars(tldextract)["extract"] = tldextract.TLDExtract(cache_dir=None, suffix_list_urls=())
    provider = NlpEngineProvider()
    configuration = provider.nlp_configuration["ner_model_configuration"]
    labels = NerModelConfiguration.from_dict(configuration)
    engine: Any = SpacyNlpEngine(ner_model_configuration=labels)
    engine.nlp = {"en": spacy.load(model)}  # loading it by name would download it if it is missing
    analyzer = AnalyzerEngine(nlp_engine=engine)
    return lambda text: [Span(r.start, r.end, r.entity_type) for r in analyzer.analyze(text, "en")]


def outcomes(case: Case, found: list[Span]) -> Iterator[tuple[str, bool, Span]]:
    """Each measure, whether it is met, and where."""
    text, labels = case.text, [""] * len(case.text)
    for start, end, label in found:
        labels[start:end] = [label] * (end - start)

    def is_hidden(span: Span) -> bool:
        words = (w for w in _find_words(text, span.start, span.end) if w[0].lower() not in _TITLES)
        words = (word for word in words if len(word[0]) > 1 or not word[0].isalpha())
        return all(all(labels[word.start() : word.end()]) for word in words)

    for places in filter(None, case.hide):
        yield "hidden", (is_met := all(map(is_hidden, places))), (span := places[0])
        if span.label:
            yield f"{span.label} hidden", is_met, span
            if is_met and (given := set(filter(None, labels[span.start : span.end]))):
                yield f"{span.label} named", given == {span.label}, span
    for places in filter(None, case.keep):
        yield "kept", any(not any(labels[start:end]) for start, end, _ in places), places[0]
    if case.marked is not None:
        inside = {place for start, end, _ in case.marked for place in range(start, end)}
        for word in _find_words(text):
            if inside.isdisjoint(range(*word.span())):
                yield "not lost", not any(labels[word.start() : word.end()]), Span(*word.span(), "")


def measure(cases: list[Case], find: Finder, shows_errors: bool) -> dict[str, list[bool]]:
    results = defaultdict(list)
    for case in cases:
        found = find(case.text)
        for name, is_met, (start, end, _) in outcomes(case, found):
            results[name].append(is_met)
            if shows_errors and not is_met and not name.endswith(" hidden"):
                near = [
                    (case.text[s.start : s.end], s.label)
                    for s in found
                    if s.start < end and start < s.end
                ]
                print(
                    f"  not {name}:",
                    repr(case.text[max(start - 30, 0) : start]),
                    repr(case.text[start:end]),
                    near,
                )
    return results


def percent(results: list[bool], of_failures: bool = False) -> str:
    return f"{100 * abs(of_failures - mean(results)):.1f}" if results else "-"


def words_a_second(run: Callable[[str], object], texts: list[str]) -> float:
    run("Ana Silva lives at 12 Elm Road. Call +44 20 7946 0958.")
    started = time.process_time()
    for text in texts:
        run(text)
    return sum(len(text.split()) for text in texts) / (time.process_time() - started)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sets", nargs="+", default=[*ENGLISH, *OTHERS])
    parser.add_argument("--genres", action="store_true", help="also the people of the six genres")
    parser.add_argument("--presidio", metavar="SPACY_MODEL", help="a name or a folder")
    parser.add_argument("--errors", action="store_true", help="list tfner's")
    options = parser.parse_args()
    pin(1)
    sets = {name: read_set(options.data, name) for name in options.sets}
    texts = [case.text for name in sets if name in ENGLISH for case in sets[name]]
    sets |= dict(genre_cases(options.data) if options.genres else ())
    systems: dict[str, Finder] = {"tfner": ours}
    if options.presidio:
        systems["Presidio"] = presidio(options.presidio)
        for system, run in (systems | {"tfner": tfner.Redactor().redact}).items():
            print(f"{system}: {words_a_second(run, texts):,.0f} words/s")

    print("| Set | System | To hide | Hidden, % | Kept, % | Lost, % |")
    by_kind: dict[tuple[str, str], list[bool]] = defaultdict(list)
    for name, cases in sets.items():
        for system, find in systems.items() if name not in OTHERS else [("tfner", ours)]:
            results = measure(cases, find, options.errors and system == "tfner")
            rates = (
                percent(results[own], own == "not lost") for own in ("hidden", "kept", "not lost")
            )
            print(
                "|",
                name,
                "|",
                system,
                "|",
                len(results["hidden"]),
                "|",
                " | ".join(rates),
                "|",
                flush=True,
            )
            for own in results if name in ENGLISH else ():
                by_kind[system, own] += results[own]
    print(
        "| Kind, in English | To hide |",
        *(f"{own}: hidden, % |" for own in systems),
        "Rightly labelled, % |",
    )
    for kind in sorted({own.split()[0] for _, own in by_kind if own.endswith(" hidden")}):
        rates = (f"{percent(by_kind[system, f'{kind} hidden'])} |" for system in systems)
        print(
            f"| {kind} | {len(by_kind['tfner', f'{kind} hidden'])} |",
            *rates,
            percent(by_kind["tfner", f"{kind} named"]),
            "|",
        )


if __name__ == "__main__":
    main()
