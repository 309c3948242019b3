"""Made-up documents: forms, payloads, logs, chats, letters and tables."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from random import Random

from anyascii import anyascii

from zoo.english.name_lists import NameLists
from zoo.personal_data.grammar import Grammar, Parts
from zoo.personal_data.values import Values

# THING and VALUE are never hidden. They let the network vouch for what only looks personal.
_LABELLED = {
    "PERSON": "person forename surname initialled joined_name spelled",
    "ADDRESS": "address block_address street postcode",
    "PHONE": "phone",
    "CARD": "card",
    "ID": "id iban last_digits spoken_digits",
    "USERNAME": "username",
    "SECRET": "secret token pin",
    "BIRTH_DATE": "birth_date",
    "THING": "company place town",
    "VALUE": "date timestamp amount version code number provision times",
    "": "email host ip time year expiry small age dose acronym noun identifier class_name constant "
    "job",
}
_THINGS = {
    "product": "software",
    "medicine": "drug",
    "illness": "ailment",
    "namesake": "eponym",
    "method": "technique",
    "firm": "named_firm",
}
# How often a form has each kind of field.
_FIELDS = {
    **{"person": 10, "forename": 3, "surname": 3, "address": 4, "street": 3, "postcode": 3},
    **{"phone": 6, "email": 2, "card": 2, "iban": 1, "id": 14, "username": 5, "secret": 4},
    **{"token": 3, "pin": 2, "birth_date": 6, "ip": 1, "date": 7, "amount": 4, "code": 6},
    **{"version": 2, "number": 4, "company": 3, "product": 3, "place": 3, "job": 2},
    **{"illness": 1, "remark": 7},
}
_PATHS = (
    "{/home/|/Users/|C:\\Users\\|/var/mail/|~}{username}{/|\\}{noun}{/|\\}{file}",
    "{/srv|/var/log|/opt/app|.|s3://{noun}|D:|/usr/lib}/{noun}/{{joined_name}/|||}{file}",
    "{file}",
    "{file}",
    "{https://|http://|}{host}{url_path}",
    "{https://|https://www.|}{linkedin.com/in|github.com|twitter.com|facebook.com|t.me}/{username}",
)
_FILES = (
    "{joined_name}{_|-| }{CV|resume|passport|contract|payslip|{noun}|{noun}_{year}}.{extension}",
    "{CV|Resume|scan|Offer|invoice|{noun}|{year}}{_|-| - }{joined_name}{|_{year}}.{extension}",
    "{identifier|class_name|noun}{|_{year}|_v2|-final}.{extension}",
    "{Annual|Q3|Project|Meeting|Sales|Draft}{_|-}{Report|Plan|Notes|Budget|{noun}}.{extension}",
)
_URL_PATHS = (
    "/{users|u|profile|~|members|author}/{username}{|/{noun}}",
    "/{people|staff|team|patients|in}/{joined_name}",
    "/{api/v1/|}{customers|accounts|patients|policies|cases}/{id}",
    "/{noun}?{query}{|&{query}}",
    "/{api/v2/|docs/|blog/|}{noun}{|/{noun}|/{noun}-{noun}|/{small}|/{file}}",
)
_SPEAKERS = (
    "{speaker}: ",
    "{speaker}: ",
    "[{time}] {speaker}: ",
    "[{date}, {time}] {speaker}: ",
    "{date}, {time} - {speaker}: ",
    "{time} <{speaker}> ",
    "<{speaker}> ",
    "{speaker} ({time}): ",
    "{speaker}  {time}\n",
    "{speaker} [{time}]\n",
    "{speaker} ({role}): ",
    "{role} ({speaker}): ",
    "**{speaker}**: ",
    "{speaker} > ",
    "{time} {speaker} - ",
)


def _plain(text: str) -> Parts:
    return [(text, "")]


def _joined(gap: str, pieces: Iterable[Parts]) -> Parts:
    return [part for piece in pieces for part in (*_plain(gap), *piece)][1:]


as_it_is: Callable[[str], str] = str


def recased(parts: Parts, change: Callable[[str], str], label: str | None = None) -> Parts:
    return [(change(text) if label in (None, own) else text, own) for text, own in parts]


class Layouts:
    def __init__(
        self, language: str, names: NameLists, prose: Sequence[Parts], rng: Random
    ) -> None:
        """`prose` has real sentences in the language, which stand between the made-up ones."""
        self._language, self._prose, self._rng = language, prose, rng
        self._gap = "" if language == "zh" else " "
        self.values = values = Values(language, names, rng)
        slots: dict[str, Callable[[], Parts]] = {
            name: partial(lambda make, label: [(make(), label)], getattr(values, name), label)
            for label, kinds in _LABELLED.items()
            for name in kinds.split()
        }
        for name, rule in _THINGS.items():
            slots[name] = partial(lambda own: [(self._say.text(own), "THING")], f"{{{rule}}}")
        for name, ways in {"path": _PATHS, "file": _FILES, "url_path": _URL_PATHS}.items():
            slots[name] = partial(lambda own: self._say(rng.choice(own)), ways)
        self._say = Grammar(language, slots, rng)
        slots |= {
            "bare_surname": lambda: _plain(values.surname()),
            "extension": lambda: self._say("{pdf|pdf|docx|xlsx|jpg|png|txt|py|csv|log|json}"),
            "any_field": lambda: self._say(f"{{field.{self._kind()}}}"),
            "remark": self._remark,
            "pair": partial(self._pair, f"{self._gap}{{is}}{self._gap}"),
            "question": partial(
                self._pair, "?{ |\n|\n{role}: |\n{forename}: }{||It's |Sure, |Yes, it's }"
            ),
            "query": lambda: self._setting(str.lower, "_", "{}={}"),
            "settings": self._settings,
        }

    def document(self) -> Parts:
        layouts = [self._form, self._payload, self._log, self._chat, self._letter, self._table]
        weights = [16, 10, 10, 16, 16, 5] if self._language == "en" else [18, 2, 0, 22, 28, 2]
        (layout,) = self._rng.choices([*layouts, self._paragraph], [*weights, 27])
        parts, draw = layout(), self._rng.random()
        if self._rng.random() < 0.1:  # it is quoted or indented
            margin = self._rng.choice(["\n> ", "\n>", "\n>> ", "\n  ", "\n ", "\n# ", "\n| "])
            parts = recased(parts, lambda text: text.replace("\n", margin))
        if draw < 0.1:
            return recased(parts, str.lower if draw < 0.07 else str.upper)
        return (
            recased(parts, str.lower if draw < 0.15 else str.upper, "PERSON")
            if draw < 0.2
            else parts
        )

    def _some(self, make: Callable[[], Parts], most: int, gap: str, least: int = 1) -> Parts:
        return _joined(gap, [make() for _ in range(self._rng.randint(least, most))])

    def _kind(self) -> str:
        return self._rng.choices(list(_FIELDS), list(_FIELDS.values()))[0]

    def _remark(self) -> Parts:
        draw = self._rng.random()
        if draw < 0.4 and self._language == "en":
            return self._say("{state}")
        words = self._some(partial(self._say, "{noun}"), 3, " ")
        return (
            recased(words, str.title if draw < 0.6 else str.lower)
            if draw < 0.8
            else self._sentence()
        )

    def _field(self, kind: str = "") -> tuple[str, Parts]:
        kind = kind or self._kind()
        value = "state" if self._rng.random() < 0.03 else kind
        return self._say.text(f"{{field.{kind}}}"), self._say(f"{{{value}}}")

    def _pair(self, between: str) -> Parts:
        label, value = self._field()
        if self._language != "de" and label[1:].islower():
            label = label.lower()
        gap = [(text.replace("  ", " "), own) for text, own in self._say(between)]
        return [(label, ""), *gap, *value]

    def _sentence(self) -> Parts:
        if self._rng.random() < 0.25:
            return self._rng.choice(self._prose)
        return self._say("{sentence}")

    def _paragraph(self, most: int = 5) -> Parts:
        return self._some(self._sentence, most, self._gap)

    def _form(self) -> Parts:
        between = self._say.text("{: |: |: |: |:|:\t| - | |:\n|\t| : |:    | = |....... |：|** }")
        gap = self._say.text("{\n|\n|\n|\n|\n\n|.\n|, |; |   |\n- |\n* |\t|. | / }")
        case = self._rng.choice([str.title, str.upper, str, *[lambda s: s[:1].upper() + s[1:]] * 4])

        def row() -> Parts:
            label, value = self._field()
            return [(case(label) + between, ""), *value]

        def listed() -> Parts:
            kind = self._rng.choice(["id", "id", "phone", "person", "code", "username"])
            values = self._some(
                partial(self._say, f"{{{kind}}}"), 8, self._say.text("{, |; |\n}"), 2
            )
            return [(case(self._say.text(f"{{field.{kind}}}")) + between, ""), *values]

        if self._rng.random() < 0.06:
            return listed()
        heading = recased(self._remark(), case) + _plain("\n") if self._rng.random() < 0.3 else []
        return heading + self._some(row, 8, gap, 2)

    def _setting(self, case: Callable[[str], str], joint: str, form: str) -> Parts:
        label, value = self._field()
        words = re.findall(r"\w+", label.replace("'s", "").replace("#", "no"))
        key = (
            case(joint.join(words))
            if joint
            else words[0].lower() + "".join(map(str.title, words[1:]))
        )
        front, between, back = form.split("{}")
        return [(front + key + between, ""), *value, (back.replace("KEY", key), "")]

    def _settings(self) -> Parts:
        form = self._rng.choice(["{}={}", "{}={}", '{}="{}"', "{}='{}'", "{}:{}", "{} = '{}'"])
        setting = partial(self._setting, str.lower, self._rng.choice(["_", ""]), form)
        return self._some(setting, 4, self._rng.choice([" ", " ", ", "]))

    def _payload(self) -> Parts:
        front, form, gap, back = self._rng.choice(
            [
                ("{", '"{}": "{}"', ", ", "}"),
                ("{", '"{}":"{}"', ",", "}"),
                ('{\n  "data": {\n    ', '"{}": "{}"', ",\n    ", "\n  }\n}"),
                ("[{", '"{}": {}', ", ", "}]"),
                ("{", "'{}': '{}'", ", ", "}"),
                ("", "{}: {}", "\n", ""),
                ("config:\n  ", "{}: {}", "\n  ", ""),
                ("- ", '{}: "{}"', "\n  ", ""),
                ("", "{}={}", "\n", ""),
                ("export ", '{}="{}"', "\nexport ", ""),
                ("", '{} = "{}"', "\n", ""),
                ("<record>", "<{}>{}</KEY>", "\n", "</record>"),
                ("<input ", '{}="{}"', " ", "/>"),
                ("<tr>", "<td>{}</td><td>{}</td>", "</tr>\n<tr>", "</tr>"),
                ("<p>", "<b>{}:</b> {}", "<br>", "</p>"),
                ("create(", "{}='{}'", ", ", ")"),
            ]
        )
        case = self._rng.choice([str.lower, str.lower, str.lower, str.upper])
        setting = partial(self._setting, case, self._rng.choice(["_", "_", "", "-"]), form)
        return [(front, ""), *self._some(setting, 6, gap, 2), (back, "")]

    def _log(self) -> Parts:
        fronts = ["{timestamp} {INFO|WARN|ERROR|DEBUG} ", "[{timestamp}] [{noun}] ", "", "  ", "$ "]
        front = self._rng.choice([*fronts, "{timestamp} {noun} {sshd|app|kernel}[{number}]: "])
        return self._some(partial(self._say, front + "{log}"), 4, "\n")

    def _chat(self) -> Parts:
        kinds = "{forename|forename|forename|person|person|username|role|surname|someone}"
        kinds = self._rng.choice([kinds, "{forename}", "{person}"])
        case = self._rng.choice([*[as_it_is] * 4, str.lower, str.upper])
        speakers = [recased(self._say(kinds), case) for _ in range(3)]
        before, after = self._rng.choice(_SPEAKERS).split("{speaker}")
        typing = self._rng.choice([as_it_is, str.lower])

        def said(words: Parts) -> Parts:
            front = self._say(before) + self._rng.choice(speakers) + self._say(after)
            return front + recased(words, typing)

        def line() -> Parts:
            if self._rng.random() > 0.2:
                return said(self._paragraph(self._rng.choice([1, 1, 2])))
            label, value = self._field()
            question = self._say("{asking}") + _plain(f" {label}?")
            return _joined("\n", [said(question), said(self._say("{answering} ") + value)])

        return self._some(line, 5, "\n", 2)

    def _letter(self) -> Parts:
        head = self._rng.choice(
            [
                "",
                "",
                "{someone}\n{block_address}\n\n{{date}\n\n|{place}, {date}\n\n|}",
                "{company}\n{block_address}\n{field.id}: {id}\n\n",
                "From: {person} <{email}>\nTo: {person|email|team}\nSubject: {remark}\n\n",
                "{field.remark}: {remark}\n\n",
                "{field.address}:{ |\n}{someone|company}\n{block_address}\n\n",
                "{person}\n{job}\n{address}{ · |\n| - }{phone}{ · |\n| - }{email}\n\n",
            ]
        )
        foot = (
            "{{closing}{,|,||!}{\n|\n|\n\n| }|{closing},\n|- |-- \n|}{person|person|forename|team}"
        )
        extras = [
            "\n{job}",
            ", {job}",
            "\n{company|company|firm}",
            "\n{phone}",
            "\n{field.phone}: {phone}",
        ]
        extras += ["\n{address}", "\n{email}", "\n{field.id} {id}", "\n{job}, {company}"]
        foot += "".join(self._rng.sample(extras, self._rng.choice([0, 0, 1, 2, 3])))
        gap = self._rng.choice(["\n\n", "\n\n", "\n", " "])
        return _joined(gap, [self._say(head + "{greeting}"), self._paragraph(3), self._say(foot)])

    def _table(self) -> Parts:
        # A header is out of the network's reach, so only kinds that show in a value are used.
        shown = "person forename surname address phone email card date amount company job"
        shown += " job small state"
        kinds = self._rng.sample(shown.split(), self._rng.randint(1, 4))
        gap = self._rng.choice([",", ";", "\t", " | ", "   ", ", ", " - "])
        labels = [{"small": "number", "state": "remark"}.get(kind, kind) for kind in kinds]
        rows = [[_plain(anyascii(self._say.text(f"{{field.{own}}}")).title()) for own in labels]]
        rows += [
            [self._say(f"{{{kind}}}") for kind in kinds] for _ in range(self._rng.randint(1, 4))
        ]
        return _joined("\n", (_joined(gap, row) for row in rows[self._rng.random() < 0.3 :]))
