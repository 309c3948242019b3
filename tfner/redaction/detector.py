"""Finds what is to be hidden in texts. It knows nothing of placeholders."""

import base64
import binascii
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from tfner.labels import Meaning
from tfner.redaction.echoes import Echoes, find_echoes
from tfner.redaction.escapes import Unescaped, without_escapes, without_json_escapes
from tfner.redaction.findings import ENCODED, PERSON, Cover, merged, spliced
from tfner.redaction.keeping import Keeper
from tfner.redaction.name_edges import one_to_a_name
from tfner.redaction.network import Opinion, load_network
from tfner.redaction.placeholders import placeholders_in
from tfner.redaction.recognisers import other_scripts
from tfner.redaction.syntax import Syntax, syntax_of
from tfner.redaction.weighing import weigh
from tfner.tagging.detection import ENGLISH
from tfner.tagging.document import Document
from tfner.tagging.loading import load
from tfner.tagging.rules import RuleMatcher
from tfner.tagging.tagger import Tagger
from tfner.text.spans import Entity, Span

# A line of Base64, with those that go on from it.
_find_base64 = re.compile(
    r"(?<![\w+/])[A-Za-z0-9+/]{11,}+(?:(?<=[A-Za-z0-9+/]{60})\r?\n[A-Za-z0-9+/]++(?=[=\r\n]|\Z))*+={0,2}"
).finditer


class Excerpt(NamedTuple):
    text: str
    heading: str = ""  # of its column; it is read as a form's label is
    keys: Collection[str] = ()  # of JSON; if there are any, only the values under them change
    tagged: Document | None = None  # its people are hidden too, and so are those of `labels`


class Survey(NamedTuple):
    view: Unescaped  # the excerpt as the networks read it
    syntax: Syntax
    opinions: list[Opinion]
    found: list[Span]  # in the view; they may overlap


@cache
def name_tagger() -> Tagger:
    """It is not the user's, so that no model, rule or setting of theirs can hide less."""
    return load(context="sentence")


class Detector:
    def __init__(
        self,
        labels: Collection[str] = (),
        keep: Sequence[str] = (),
        rules: RuleMatcher | None = None,
    ) -> None:
        """It also finds a tagger's `labels`, in any letter case, and all that `rules` match."""
        self._labels, self._keeper, self._rules = set(map(str.upper, labels)), Keeper(keep), rules

    def read(self, excerpts: Sequence[Excerpt]) -> list[Survey]:
        """The slow part, which depends on nothing but each excerpt."""
        syntaxes = [syntax_of(excerpt.text, excerpt.keys) for excerpt in excerpts]
        views = list(map(_view, excerpts, syntaxes))
        texts = [view.text for view in views]
        opinions, documents = load_network()(texts), list(name_tagger().pipe(map(_masked, texts)))
        found = map(self._found, excerpts, views, opinions, documents)
        return list(map(Survey, views, syntaxes, opinions, found))

    def finish(self, text: str, survey: Survey, known: Echoes) -> list[Span]:
        """All that is to be hidden in an excerpt's own text, with what is `known` from others."""
        view, syntax, opinions, found = survey
        echoes = Cover(found).cut_from(find_echoes(view.text, found, opinions, known), view.text)
        spans = one_to_a_name(view.text, merged(view.text, [*found, *echoes]))
        # These are cut out in the view, where trimming what is left cannot halve an escape.
        fixed = [*syntax.fixed.overlapping(0, len(text)), *(p[:2] for p in placeholders_in(text))]
        stays = Cover(view.from_source(Span(start, end, "") for start, end in fixed if start < end))
        own = view.to_source(stays.cut_from(self._keeper.cut_from(spans, view.text), view.text))
        return merged(text, [span for span in own if span.end > span.start])

    def _found(
        self, excerpt: Excerpt, view: Unescaped, opinions: list[Opinion], document: Document
    ) -> list[Span]:
        text, people, asked = view.text, list(_people(document)), list[Span]()
        if excerpt.tagged:
            theirs = list(_people(excerpt.tagged))
            moved = view.from_source(own.span for own in theirs)
            people += map(Opinion, moved, (own.score for own in theirs))
            asked += view.from_source(self._asked(excerpt.tagged))
        else:
            asked += self._asked(document)
        for rule in self._rules.find(text) if self._rules else ():
            asked.append(_as_span(rule, document))
        weighed = weigh(text, opinions, people, document.language == ENGLISH)
        spans = [*asked, *self._encoded(text), *weighed]
        lead = view.from_source([Span(0, 0, "")])[0].start
        return [*Cover([(0, lead)] * bool(lead)).cut_from(spans, text)]

    def _asked(self, document: Document) -> Iterator[Span]:
        """A place is a GPE to one language's model, and a LOC to another's."""
        meaning = document._schema.meaning
        places = document.language != ENGLISH and Meaning.PLACE in map(meaning, self._labels)
        for entity in _entities(document):
            is_asked = entity.label.upper() in self._labels
            if is_asked or (places and meaning(entity.label) is Meaning.PLACE):
                yield _as_span(entity, document)

    def _encoded(self, text: str) -> Iterator[Span]:
        blobs = [(m.span(), plain) for m in _find_base64(text) if (plain := _from_base64(m[0]))]
        surveys = self.read([Excerpt(plain) for _, plain in blobs]) if blobs else []
        for (place, _), survey in zip(blobs, surveys, strict=True):
            if survey.found:
                yield Span(*place, ENCODED)


def _view(excerpt: Excerpt, syntax: Syntax) -> Unescaped:
    """After its heading, and with its escapes undone."""
    view = Unescaped(excerpt.text)
    if syntax.is_json:
        view = without_json_escapes(view)
    elif excerpt.heading:
        view = view.edited([(0, 0, f"{excerpt.heading}: ")])
    return without_escapes(view)


def _masked(text: str) -> str:
    """Without its names in other scripts, which could make it pass for their language."""
    return spliced(text, ((s, e, "X".ljust(e - s)) for s, e, _ in other_scripts.find(text)))


def _as_span(entity: Entity, document: Document) -> Span:
    is_person = document._schema.meaning(entity.label) is Meaning.PERSON
    return Span(entity.start, entity.end, PERSON if is_person else entity.label)


def _entities(document: Document) -> Iterable[Entity]:
    """With those of the model's that a rule or the context has dropped."""
    return dict.fromkeys((*document.entities, *document._found))


def _people(document: Document) -> Iterator[Opinion]:
    for entity in _entities(document):
        if document._schema.meaning(entity.label) is Meaning.PERSON:
            end = entity.end - 2 * entity.text.endswith(("'s", "\u2019s"))
            yield Opinion(Span(entity.start, end, PERSON), entity.score)


def _from_base64(blob: str) -> str:
    """Nothing, unless it is text."""
    try:
        plain = base64.b64decode(blob + "==").decode()
    except (binascii.Error, UnicodeDecodeError):
        return ""
    return plain if "".join(plain.split()).isprintable() else ""
