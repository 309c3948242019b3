"""Made-up lines of the kinds that are not sentences: lists, headers, greetings and chat."""

import re
from collections.abc import Iterator, Sequence
from random import Random

from tfner.corpus.sentence import Sentence
from zoo.splicing import Part, joined, parts_of

# A slot in capitals is filled in capitals.
_FORMS = """
    {person}|{person}|{PERSON}|{org}|{ORG}|{loc}|{LOC}|{person}, {org}|{person} ({org})
    {person}, {loc}|{person}, {person}, {person}|{org}, {org}|{loc}, {loc}, {loc}|{loc} - {loc}
    - {person}|{number}. {person} ({loc}) {number}|{person}; {org}; {loc}|{code} {loc}
    {LOC} ({org}) - {sentence}|{forename}: {sentence}|{person}: {sentence}|{heading}|{HEADING}
    [{time}] {forename}: {sentence}|{time} - {person}: {sentence}|{heading}: {code}|{heading}
    {from}: {person}|{to}: {person}; {person}|{subject}: {heading}|{name}: {person}|{name}: {PERSON}
    {name}: {SURNAME} {forename}|{firm}: {org}|{town}: {loc}|{hello} {forename},|{hello} {forename}!
    {dear} {surname},|{regards}, {person}|{regards} {forename}|{regards},|{person}, {job}|{job}
    {person}, {job}, {org}|{job}: {person}|{job} {org}|{heading} {org}|{loc}, {number}.{number}.2021
"""
_SLOTS = "from to subject name firm town hello dear regards job".split()
_WORDS = {
    "da": "Fra|Til|Emne|Navn|Firma|By|Hej|Kære hr./Kære fru|Med venlig hilsen|Direktør/Salgschef",
    "de": "Von|An|Betreff|Name/Kunde/Patientin|Firma|Ort/Wohnort|Hallo/Liebe/Lieber/Moin"
    "|Sehr geehrte Frau/Sehr geehrter Herr/Guten Tag Herr Dr.|Mit freundlichen Grüßen/Viele Grüße"
    "|Geschäftsführerin/Leiter Vertrieb/Sachbearbeiter/Rechtsanwältin/Kundenservice",
    "es": "De|Para|Asunto|Nombre/Cliente/Paciente/Médico|Empresa|Localidad/Provincia|Hola/Querida"
    "|Estimado Sr./Estimada señora/Remitido por: Dra.|Atentamente/Un saludo"
    "|Directora General/Jefe de Ventas/Abogada/Recursos Humanos",
    "fr": "De|À|Objet|Nom/Client/Patiente|Société|Ville|Bonjour/Salut/Chère"
    "|Cher Monsieur/Chère Madame/Bonjour Mme|Cordialement/Bien à vous"
    "|Directrice générale/Chef de projet/Avocat/Service client",
    "hr": "Šalje|Prima|Predmet|Ime i prezime|Tvrtka|Mjesto|Bok/Draga|Poštovani gospodine"
    "|S poštovanjem|Direktor/Voditeljica prodaje",
    "it": "Da|A|Oggetto|Nome/Cliente/Paziente|Azienda|Città/Comune|Ciao/Cara/Buongiorno"
    "|Gentile signora/Egregio dott./Gentile Sig.|Cordiali saluti/Un abbraccio"
    "|Amministratore delegato/Responsabile vendite/Avvocato/Ufficio acquisti",
    "nb": "Fra|Til|Emne|Navn|Firma|Sted|Hei/Kjære|Kjære herr|Med vennlig hilsen|Daglig leder",
    "nl": "Van|Aan|Onderwerp|Naam/Klant|Bedrijf|Woonplaats|Hoi/Beste|Geachte heer/Geachte mevrouw"
    "|Met vriendelijke groet/Groetjes|Directeur/Projectleider/Klantenservice",
    "pl": "Od|Do|Temat|Imię i nazwisko/Klient/Pacjent|Firma|Miejscowość|Cześć/Hej|Szanowna Pani"
    "|Z poważaniem/Pozdrawiam|Prezes Zarządu/Kierownik sprzedaży/Główna księgowa",
    "pt": "De|Para|Assunto|Nome/Cliente/Paciente|Empresa|Cidade|Olá/Oi/Caro|Exmo. Sr./Prezada Sra."
    "|Atenciosamente/Com os melhores cumprimentos|Diretora/Gerente de Vendas/Advogado",
    "ru": "От|Кому|Тема|ФИО/Клиент/Пациент|Компания|Город|Привет,/Здравствуйте,/Дорогая"
    "|Уважаемый господин|С уважением|Генеральный директор/Менеджер по продажам/Главный бухгалтер",
    "sk": "Od|Komu|Predmet|Meno|Firma|Mesto|Ahoj/Milá|Vážený pán|S pozdravom|Riaditeľ/Účtovníčka",
    "sv": "Från|Till|Ämne|Namn/Kund|Företag|Ort|Hej/Kära|Bästa herr|Med vänliga hälsningar/Mvh"
    "|Verkställande direktör/Säljchef/Kundtjänst",
}


def made_up_lines(
    count: int, code: str, labelled: Sequence[Sentence], rng: Random
) -> Iterator[Sentence]:
    """The names, the headings and the chat come from the labelled sentences of that language."""
    parts = sorted({part for sentence in labelled for part in parts_of(sentence)})
    plain = (text for text, label in parts if not label)
    phrases = [
        phrase for text in plain for phrase in re.findall(r" ([^\W\d]{6,}[ \w]{,20})\b", text)
    ]
    people = [text for text, label in parts if label == "PERSON" and 0 < text.count(" ") < 3]
    choices: dict[str, tuple[Sequence[str], str]] = {
        "person": (people, "PERSON"),
        "forename": ([name.split()[0] for name in people], "PERSON"),
        "surname": ([name.split()[-1] for name in people], "PERSON"),
        "org": ([text for text, label in parts if label == "ORG"], "ORG"),
        "loc": ([text for text, label in parts if label == "LOC"], "LOC"),
        "heading": ([phrase[0].upper() + phrase[1:] for phrase in phrases], ""),
        "number": ([str(number) for number in range(1, 29)], ""),
        "code": ([str(rng.randrange(1000, 99999)) for _ in range(99)], ""),
        "time": ([f"{hour}:{minute}" for hour in range(24) for minute in range(10, 60, 7)], ""),
    }
    for slot, words in zip(_SLOTS, _WORDS[code].split("|"), strict=True):
        choices[slot] = words.split("/"), ""
    short = [sentence for sentence in labelled if len(sentence.text) < 90]
    forms = re.split(r"\||\n +", _FORMS.strip())

    def filled(piece: str) -> Iterator[Part]:
        if piece == "{sentence}":
            yield from parts_of(rng.choice(short))
        elif piece.startswith("{"):
            texts, label = choices[piece[1:-1].lower()]
            yield rng.choice(texts).upper() if piece.isupper() else rng.choice(texts), label
        else:
            yield piece, ""

    for _ in range(count):
        pieces = re.split(r"(\{\w+\})", rng.choice(forms))
        yield joined(part for piece in pieces for part in filled(piece))
