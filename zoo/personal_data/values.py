"""Made-up personal data, and the harmless values that look like it."""

import datetime
import re
import string
from collections.abc import Callable
from functools import cache
from random import Random

import phonenumbers
from anyascii import anyascii
from faker import Faker

from zoo.english.name_lists import NameLists

LOCALES = {
    "en": "en_US en_US en_US en_GB en_GB en_GB en_CA en_AU en_IE en_IN en_NZ".split(),
    "de": ["de_DE", "de_DE", "de_AT", "de_CH"],
    "es": ["es_ES", "es_ES", "es_ES", "es_MX", "es_AR", "es_CO", "es_CL"],
    "fr": ["fr_FR", "fr_FR", "fr_CA", "fr_CH"],
    "it": ["it_IT"],
    "nl": ["nl_NL", "nl_BE"],
    "pl": ["pl_PL"],
    "pt": ["pt_BR", "pt_PT"],
    "ru": ["ru_RU"],
    "sv": ["sv_SE"],
    "zh": ["zh_CN", "zh_CN", "zh_TW"],
}
_ABROAD = """
    cs_CZ da_DK de_DE de_AT es_ES es_MX et_EE fi_FI fr_FR hr_HR hu_HU id_ID it_IT nl_NL no_NO pl_PL
    pt_BR pt_PT ro_RO sk_SK sl_SI sv_SE tr_TR en_IN
""".split()
_NAMES_ABROAD = """
    en_NG en_KE en_PK en_TH ga_IE is_IS lt_LT lv_LV sw tw_GH vi_VN yo_NG ig_NG zu_ZA az_AZ uz_UZ
    en_IN el_GR uk_UA ru_RU
""".split()
_OTHER_SCRIPTS = "ru_RU uk_UA el_GR zh_CN ja_JP ko_KR ar_AA he_IL hi_IN th_TH".split()
_MONTHS = {
    "en": "January February March April May June July August September October November December",
    "de": "Januar Februar März April Mai Juni Juli August September Oktober November Dezember",
    "es": "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre "
    "diciembre",
    "fr": "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "it": "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre "
    "dicembre",
    "nl": "januari februari maart april mei juni juli augustus september oktober november december",
    "pl": "stycznia lutego marca kwietnia maja czerwca lipca sierpnia września października "
    "listopada grudnia",
    "pt": "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro "
    "dezembro",
    "ru": "января февраля марта апреля мая июня июля августа сентября октября ноября декабря",
    "sv": "januari februari mars april maj juni juli augusti september oktober november december",
    "zh": "1 2 3 4 5 6 7 8 9 10 11 12",
}
_WRITTEN_DATES = {
    "en": "{d} {M} {Y}|{M} {d}, {Y}|{d}{th} {M} {Y}|{M} {d}{th}, {Y}|{d} {b} {Y}|{b} {d}, {Y}|"
    "{d:02}-{b}-{Y}|{d}{th} of {M} {Y}|{M} {d}{th}|{d} {M}|{m:02}/{d:02}/{Y}|{m}/{d}/{y:02}",
    "de": "{d}. {M} {Y}",
    "es": "{d} de {M} de {Y}",
    "pt": "{d} de {M} de {Y}",
    "zh": "{Y}年{m}月{d}日",
}
_NUMERIC_DATES = (
    "{Y}-{m:02}-{d:02}|{d:02}/{m:02}/{Y}|{d:02}.{m:02}.{Y}|{d:02}-{m:02}-{Y}|{d}/{m}/{Y}|"
    "{d:02}/{m:02}/{y:02}|{Y}/{m:02}/{d:02}|{d}.{m}.{Y}|{Y}-{m:02}-{d:02}|{d:02}/{m:02}/{Y}"
)
# In a pattern, # is a digit, % one above zero, ? a capital and ^ a hexadecimal digit.
_IDS = (
    "###-##-####|### ### ####|##-##-##|?? ## ## ## ?|??######?|%####/##|%###/##|%:##-cv-#####|"
    "20##-??-######|??-20##-#####|???/20##/####|??## ???|%???###|#### #### ####|########?|"
    "###.###.###-##|# ## ## ## ### ### ##|#### ######|######-####|?????######??#??|% ? ###/##|"
    "###-###-### ##|## ######## ##|## ## #####|##/#######/##|?-??-####"
)
_CODES = (
    "INV-20##-####|INV-#####|ORD-######|%#####|%######|20##-#####|###-#######-#######|PO-#####|"
    "???-%##|????-%###|E%###|0x8#######|0x^^^^|ERR-%##|ORA-#####|%0#|?##.#|^^^^^^^|??%###|"
    "978-#-###-#####-#|CVE-20##-#####|??-%##?|???-###-??|KB%######|^^^^^^^^^^^^^^^^|%###|%####|"
    "^^^^^^^^-^^^^-^^^^-^^^^-^^^^^^^^^^^^|1Z###??##########|SAVE%0|20##/####"
)
_FLATS = {
    "en": "Flat %|Apt %?|Apt. %#|Unit %#|Suite %##|Apartment %#|Flat %?|#%##|Floor %|Room %#",
    "es": "%º ?|%?|piso %|% izq.|bajo ?|%º dcha|esc. %, %-?|s/n",
    "pt": "apto %#|%º Esq.|ap. %0#|%.º Dto",
    "pl": "m. %#|lok. %",
    "ru": "кв. %#",
    "sv": "lgh 1%0#|% tr",
    "fr": "appt %#|bât. ?",
}
_STREET_KINDS = {
    "en": "Road Street Avenue Lane Close Drive Way Court Crescent Terrace Place Gardens Grove Rd "
    "St Ave Blvd Dr Ln St. Ave. Boulevard Row Mews Square Hill Walk Parade Circle Trail Highway",
    "es": "Calle C/ C/. Avda. Av. Avenida Plaza Paseo Ctra. Carretera Camino Pza. Rúa Carrer Urb.",
    "de": "Am An_der Im Auf_dem Zum Alte Hinter_der",
    "pl": "ul. ul. al. os. pl.",
    "fr": "rue avenue boulevard impasse allée place bd quai rue_de_la rue_des",
    "pt": "Rua Av. Avenida Travessa Praça R. Largo Rua_das",
    "it": "Via Viale Piazza Corso Vicolo Largo Via_dei via",
    "ru": "ул. улица пр-т пер. проспект",
}
_BEFORE_NAMES = {
    "es": "|||de |de la |del |Doctor |Dr. |San |General |de los |Ntra. Sra. de ",
    "fr": "||||du |Saint-|du Docteur ",
    "it": "||||della |San |G. ",
    "pt": "||||Dr. |São |do ",
}
_NUMBERINGS = {
    "es": "{}|{}|{}|{}-%#|nº {}|n.º {}|s/n|km %,#|{}, %º ?|{} - %?|{}, % ?",
    "fr": "{}|{}|{},|{} bis|{} ter",
    "pt": "{}|{}|n.º {}|{}, bloco ?|s/n",
    "ru": "{}|д. {}|дом {}|д. {}, корп. %",
}
_CURRENCIES = {
    "en": "${}|${}|£{}|€{}|{} USD|EUR {}|GBP {}|{} dollars|{}|₹{}|{} euros|CHF {}",
    "pl": "{} zł|{} PLN",
    "pt": "R$ {}|{} €|{} euros|{} reais",
    "ru": "{} руб.|{} рублей|{} ₽",
    "sv": "{} kr|{} kronor|{} SEK",
    "zh": "{}元|¥{}",
}
_HOUSES = "House|Cottage|Farm|Lodge|Court|Building|Towers|Apartments|Mansions"
_WORD_NAMES = """
    Will Mark Bill Grace Faith Joy Rose May June April Dawn Sky Summer Chase Hunter Rich Frank Pat
    Sue Rob Art Ray Penny Holly Ivy Patience Blessing Mercy Destiny Sunny Honor Miles Chip Buck
    Amber Brown Green White Black Young King Long Price Bell Wood Stone Hill Park Day Best Page
    Fox Rice
""".split()
# Endings that a name takes in the other grammatical cases.
_CASES = {"pl": ("ę|y|ie|ą|i|u", "a|owi|em|ie"), "ru": ("у|е|ой|ы|и", "а|у|ом|е")}
_DIGIT_WORDS = "zero one two three four five six seven eight nine oh double".split()


@cache
def faker(locale: str) -> Faker:
    made = Faker(locale, use_weighting=False)
    made.seed_instance(locale)
    return made


class Values:
    """Each public method gives one value, as someone who writes `language` might."""

    def __init__(self, language: str, names: NameLists, rng: Random) -> None:
        self._language, self._names, self._rng = language, names, rng

    def _one(self, choices: str) -> str:
        return self._rng.choice(choices.split("|"))

    def _chance(self, share: float) -> bool:
        return self._rng.random() < share

    def _filled(self, patterns: str) -> str:
        sets = {"#": string.digits, "%": "123456789", "?": string.ascii_uppercase}
        sets["^"] = "0123456789abcdef"
        return "".join(self._rng.choice(sets.get(c, c)) for c in self._one(patterns))

    def _faker(self, abroad: float = 0.0) -> Faker:
        is_abroad = self._language == "en" and self._chance(abroad)
        return faker(self._rng.choice(_ABROAD if is_abroad else LOCALES[self._language]))

    def _name(self, kind: str, listed: Callable[[], str]) -> str:
        draw, is_english = self._rng.random(), self._language == "en"
        if self._language not in ("ru", "zh") and draw < (0.3 if is_english else 0.12):
            return listed()
        if is_english and draw < 0.42:
            name = getattr(faker(self._rng.choice(_NAMES_ABROAD)), kind)()
            return anyascii(name) if max(name) > "\u036f" else str(name)
        return str(getattr(self._faker(0.35), kind)())

    def forename(self) -> str:
        if self._language == "en" and self._chance(0.04):
            return self._rng.choice(_WORD_NAMES)
        name = self._name("first_name", self._names.forename)
        if self._language in _CASES and self._chance(0.3):
            is_feminine = name.endswith(("a", "а", "я"))
            return name[: len(name) - is_feminine] + self._one(
                _CASES[self._language][not is_feminine]
            )
        return name

    def surname(self) -> str:
        return self._name("last_name", self._names.surname)

    def initialled(self) -> str:
        return f"{self._filled('?.|?.|?.?.|?. ?.|?|?.-?.')} {self.surname()}"

    def person(self) -> str:
        first, last, draw = self.forename(), self.surname(), self._rng.random()
        if self._language == "zh":
            return last + first
        if self._language == "ru" and draw < 0.5:
            middle = self._faker().middle_name()
            forms = f"{last} {first} {middle}|{first} {middle}|{last} {first[0]}. {middle[0]}."
            return self._one(forms)
        if self._language in ("es", "pt") and draw < 0.6:
            second = self._one(f"||{self.forename()} ")
            return f"{first} {second}{last} {self._one('||||de |de la |dos ')}{self.surname()}"
        if self._language == "en" and draw < 0.02:
            other = faker(self._rng.choice(_OTHER_SCRIPTS))
            gap = "" if other.locales[0] in ("zh_CN", "ja_JP", "ko_KR") else " "
            return f"{other.last_name()}{gap}{other.first_name()}"
        if self._chance(0.7):
            return f"{first} {last}"
        particle = self._one("van|van der|de|de la|von|da|bin|al|del|di|El|ten|Le")
        return self._one(
            f"{first} {self.forename()} {last}|{first} {self._filled('?.|?')} {last}|"
            f"{first} {last}-{self.surname()}|{first} {particle} {last}|{last}, {first}|"
            f"{last.upper()}, {first}|{first} {last.upper()}|{first} {last[0]}.|"
            f"{self.initialled()}|{last} {first}|{last}/{first}|{first} {self._filled('?')} {last}|"
            f"{first}-{self.forename()} {last}|{last}, {first} {self._filled('?.|?')}"
        )

    def joined_name(self) -> str:
        """As in a file's name or a URL."""
        parts = [anyascii(self.forename()), anyascii(self.surname())][
            :: self._rng.choice([1, 1, -1])
        ]
        name = self._one("_|_|-|-|.| ||+").join(parts[: self._rng.choice([1, 2, 2, 2])])
        return name.lower() if self._chance(0.45) and name.isalpha() == name.istitle() else name

    def spelled(self) -> str:
        return "-".join(anyascii(self.surname()).upper())

    def username(self) -> str:
        first, last = (
            re.sub(r"\W", "", anyascii(n)) or "x" for n in (self.forename(), self.surname())
        )
        one, two, number = self.noun(), self.noun(), self._filled("#|##|##|19##|###")
        name = self._one(
            f"{first[0]}{last}|{first[0]}{last}|{first}.{last}|{first}_{last}|{first}{last[0]}|"
            f"{first}{number}|{first[0]}{last}{number}|{first[0]}.{last}|{one}{two}{number}|{first}|"
            f"{one}_{two}|{one}_{two}{number}|{first}_{one}|{one.title()}{two.title()}{number}|"
            f"{one}.{two}|{first}.{one}|{one.title()}{two.title()}{self.noun().title()}{number}|"
            f"{first}{last}|{last}{first[0]}|{one}{two}_{number}|{first}-{last}|{first}_{number}"
        )
        return anyascii(name.lower() if self._chance(0.85) else name)

    def email(self) -> str:
        return f"{self.username()}@{self.host()}"

    def host(self) -> str:
        front = self._one("|||www.|api.|db.|mail.|app.")
        ending = self._one("com|org|net|io|co.uk|de|internal")
        return f"{front}{anyascii(self.noun()).lower()}.{ending}"

    def secret(self) -> str:
        words = [anyascii(self.noun()) for _ in range(4)]
        if self._chance(0.2):
            return str(faker("en_US").password(self._rng.randint(8, 16), self._chance(0.6)))
        if self._chance(0.12):
            return self._one("-|-|_|.|").join(words[: self._rng.randint(2, 4)]).lower()
        words = [word.title() if self._chance(0.65) else word for word in words]
        text = self._one("||||!|-|_|#|&|$|@").join(words[: self._rng.choice([1, 1, 2, 2, 3])])
        if self._chance(0.25):
            text = text.translate(str.maketrans("aeos", self._one("@30$|4305|a30s")))
        ending = self._filled("#|##|20##|###|19##")
        return text + self._one("|||!|#|@|_|-") + ending + self._one("|||!|!|?|$|#|*|!!")

    def token(self) -> str:
        alphabet = self._one(f"0123456789abcdef|{string.ascii_letters}{string.digits * 2}")
        sizes = self._rng.choice(
            [[12], [16], [20], [24], [32], [40], [64], [20, 36, 27], [8, 8, 8]]
        )
        body = self._one(".|-|_|/").join("".join(self._rng.choices(alphabet, k=n)) for n in sizes)
        front = f"{self._filled('??|???').lower()}{self._one('_|-|_live_|_test_|-prod-')}"
        body = body.upper() if self._chance(0.1) else body
        return (front if self._chance(0.4) else "") + body + self._one("||||||=|==")

    def pin(self) -> str:
        return self._filled("####|####|######|###|#####|### ###|####?")

    def last_digits(self) -> str:
        return self._filled("####")

    def spoken_digits(self) -> str:
        groups = [self._rng.choices(_DIGIT_WORDS, k=self._rng.randint(3, 4)) for _ in range(3)]
        return self._one(", | ").join(map(" ".join, groups[: self._rng.randint(2, 3)]))

    def id(self) -> str:
        draw = self._rng.random()
        if draw < (0.1 if self._language == "en" else 0.3):
            return str(self._faker(0.4).ssn())
        if draw < 0.5:
            return self._filled(_IDS)
        if draw < 0.68:
            return self._filled(
                "#" * self._rng.choice([4, 5, 6, 6, 7, 7, 8, 8, 8, 9, 9, 10, 11, 12])
            )
        groups = ["#" * self._rng.randint(2, 8) for _ in range(self._rng.choice([1, 1, 2, 2, 3]))]
        groups[0] = groups[0].ljust(6 - len(groups), "#")
        gap = self._one("-|-|-|/| ||.")
        front = self._one(f"|?|??|???|?{gap}|??{gap}|???{gap}|??{gap}??{gap}|???{gap}20##{gap}")
        front = f"{self.acronym().lower()}{self._one('_|-')}" if self._chance(0.06) else front
        return self._filled(front + gap.join(groups) + self._one(f"|||||?|{gap}?|{gap}??|{gap}#"))

    def card(self) -> str:
        digits, gap = faker("en_US").credit_card_number(), self._one(" | |-||")
        return gap.join(re.findall(".{1,4}", digits))

    def iban(self) -> str:
        iban = faker(self._one("de_DE|en_GB|fr_FR|es_ES|nl_NL|pl_PL|it_IT|pt_PT")).iban()
        return self._one(" |").join(re.findall(".{1,4}", iban))

    def phone(self) -> str:
        local = self._faker(0.25)
        if self._chance(0.45):
            return str(local.phone_number())
        if self._chance(0.15):
            return self._filled("###-####|###.###.####|0#### ######|0### ### ###|0# ## ## ## ##")
        kind = self._rng.choice([0, 1])  # a fixed line or a mobile
        number = phonenumbers.example_number_for_type(local.locales[0][-2:], kind)
        assert number
        text = phonenumbers.format_number(number, self._rng.choice([0, 1, 2, 2]))
        text = text[:5] + self._filled(re.sub(r"\d", "#", text[5:]))
        return text.replace(" ", self._one(" | | | |-|.|"))

    def ip(self) -> str:
        return (
            str(faker("en_US").ipv6())
            if self._chance(0.1)
            else self._filled("1##.%#.#.1##|10.#.%#.%#")
        )

    def postcode(self) -> str:
        return str(self._faker(0.4).postcode())

    def _street(self, local: Faker) -> str:
        language, number = self._language, self._filled("%|%|%#|%#|%#|%##|%##|%#?|%###|%/%#")
        if language == "zh":
            area = (
                self._one(f"|{local.province() if local.locales == ['zh_CN'] else ''}")
                + local.city()
            )
            road = f"{local.last_name()}{local.first_name()}{self._one('路|街|大道|巷')}{number}号"
            flat = self._filled("|%0#室|%栋%单元%0#|%楼|%号楼%#0#室")
            return f"{self._one(f'|{area}|{area}{local.first_name()}区')}{road}{flat}"
        if language not in _STREET_KINDS or self._chance(0.6 if language == "en" else 0.4):
            street = " ".join(local.street_address().split())
        else:
            kind = self._rng.choice(_STREET_KINDS[language].split()).replace("_", " ")
            name = self._one(f"{self.surname()}|{self.noun().title()}|{local.city()}")
            if language != "en":
                name = self._one(f"{name}|{name}|{self.forename()} {self.surname()}")
                name = self._one(_BEFORE_NAMES.get(language, "")) + name
                number = self._one(_NUMBERINGS.get(language, "{}|{}|{}-%#")).replace("{}", number)
                number = self._filled(number)
                forms = f"{kind} {name} {number}|{kind} {name}, {number}"
                street = f"{number} {kind} {name}" if language == "fr" else self._one(forms)
            else:
                name = self._one(
                    f"{name}|{name}|{name} {self.noun().title()}|{self._filled('%#')}th"
                )
                side, box = self._one("|||||||N |West |E. "), self._one("PO Box|P.O. Box")
                street = f"{number} {side}{name} {kind}{self._one('|||||||| NW| South')}"
                street = f"{box} {number}" if self._chance(0.05) else street
        if language in _FLATS and self._chance(0.25):
            flat = self._filled(_FLATS[language])
            is_first = language == "en" and self._chance(0.5)
            return f"{flat}, {street}" if is_first else f"{street}{self._one(', | ')}{flat}"
        return street

    def street(self) -> str:
        local, draw = self._faker(0.35), self._rng.random()
        if draw < 0.08 and self._language == "en":
            ways = [
                self._rng.choice([own.street_name(), self._street(own)])
                for own in (local, self._faker(0.5))
            ]
            return self._one(
                "|the corner of |the junction of |the intersection of "
            ) + " and ".join(ways)
        return str(local.street_name()) if draw > 0.92 else self._street(local)

    def block_address(self) -> str:
        local, is_english = self._faker(0.4), self._language == "en"
        if self._language == "zh":
            return self._street(local)
        if self._chance(0.25):
            return str(local.address()).strip()
        town = self._names.place() if is_english and self._chance(0.3) else local.city()
        town = town.upper() if self._chance(0.12) else town
        code = self._rng.choice([local, local, self._faker(0.5)]).postcode()
        state = self._one(f"{self._filled('??|??|???')}|{self._names.place()}")
        rest = f"{code} {town}|{code} {town}|{town}|{code}, {town}|{town} {code}"
        rest += f"|{code} {town} ({state})"
        lines = [self._street(local)]
        if is_english:
            country = faker("en_US").country()
            rest += f"|{town}\n{code}|{town}, {state} {code}|{town} {state} {code}|{code}"
            rest += f"|{town}\n{state}\n{code}|{town} {code}\n{country}|{town}\n{country}"
            rest += f"|{town}\n{country} {code}|{town}\n{state} {code}\n{country}"
            house = f"{self._one(self.surname() + '|' + self.noun().title())} {self._one(_HOUSES)}"
            front = self._one(f"|||||||{house}\n|{self._filled('%##|%###|%####')} ")
            lines = [front + lines[0], *[self._filled(_FLATS["en"])] * self._chance(0.2)]
        return "\n".join([*lines, self._one(rest)])

    def town(self) -> str:
        town = str(self._faker(0.7).city())
        return town.upper() if self._chance(0.15) else town

    def address(self) -> str:
        return self.block_address().replace("\n", self._one(", |, |, |, | "))

    def _day(self, first_year: int, last_year: int) -> str:
        day = datetime.date(self._rng.randint(first_year, last_year), 1, 1)
        day += datetime.timedelta(self._rng.randrange(365))
        written = _WRITTEN_DATES.get(self._language, "{d} {M} {Y}")
        month = _MONTHS[self._language].split()[day.month - 1]
        ending = {1: "st", 2: "nd", 3: "rd"}.get(day.day % 20 if day.day < 31 else 1, "th")
        return self._one(written if self._chance(0.5) else _NUMERIC_DATES).format(
            d=day.day, m=day.month, Y=day.year, y=day.year % 100, M=month, b=month[:3], th=ending
        )

    def birth_date(self) -> str:
        return self._day(1930, 2005 if self._chance(0.8) else 2026)

    def date(self) -> str:
        return self._day(2015 if self._chance(0.75) else 1975, 2029)

    def timestamp(self) -> str:
        forms = "202#-0%-1#T1#:3#:0#Z|202#-1#-0% 0#:4#:2#|202#-0%-2# 1#:1#:5#,###|17########"
        return self._filled(
            forms + "|Mar 1# 0#:2#:4#|Oct  % 1#:0#:3#|202#-0%-0%T0#:5#:1#.###+01:00"
        )

    def time(self) -> str:
        return self._filled("1#:3#|0%:0#|%:15|%pm|%:30 AM|1#:4#:2#|1#.00|2#:1#|%:45 pm")

    def year(self) -> str:
        return str(self._rng.randint(1940, 2029))

    def expiry(self) -> str:
        return self._filled("0%/2#|1#/202#")

    def small(self) -> str:
        return self._filled("%|%#|%#|1##")

    def age(self) -> str:
        return str(self._rng.randint(2, 95))

    def number(self) -> str:
        return self._filled("%|%#|%##|%###|%####|%#####|%,###|%##,###|%,###,###|%#.#|0.###|%######")

    def provision(self) -> str:
        return self._filled("%|%#|%##|%###|%.#|%#(%)|%#/20##|20##/%##|%.%.%|%#-%|%####")

    def times(self) -> str:
        return f"{self.time()}{self._one('-| - |–| to ')}{self.time()}"

    def amount(self) -> str:
        whole = f"{int(10 ** self._rng.uniform(0.5, 7.5)):,}{self._one('||.00|.50|.99|.27')}"
        marks = self._one(",.|,.|,.|,.| .|.," if self._language == "en" else ".,| ,")
        figure = whole.translate(str.maketrans(",.", marks))
        figure = figure.replace(marks[0], "") if self._chance(0.25) else figure
        forms = _CURRENCIES.get(self._language, "{} €|{} euros|{} Euro|€ {}|{} EUR")
        return self._one(forms).format(figure)

    def dose(self) -> str:
        return self._filled("%0|%00|%|%.5|%#.#") + self._one(
            " mg|mg| mcg| ml| units| mg/dl| g/L| mm"
        )

    def version(self) -> str:
        return self._filled("%.#.#|%.%#.#|v%.#.#|%#.#|%#|%.#.#.#|1##.0.####.##|%#.0.#####|202#.%.#")

    def code(self) -> str:
        return self.constant() if self._chance(0.1) else self._filled(_CODES)

    def acronym(self) -> str:
        return self._filled("??|???|???|????")

    def noun(self) -> str:
        language = "en" if self._language in ("zh", "ru") else self._language
        return str(
            faker(
                {"en": "en_US", "sv": "en_US", "pt": "en_US"}.get(language, LOCALES[language][0])
            ).word()
        )

    def identifier(self) -> str:
        return self._one(f"{self.noun()}_{self.noun()}|{self.noun()}{self.noun().title()}")

    def class_name(self) -> str:
        return self.noun().title() + self._one(f"{self.noun().title()}|Service|Handler|Controller")

    def constant(self) -> str:
        return f"{self._one('ERR|E|DB|API|' + self.noun())}_{self.noun()}".upper()

    def job(self) -> str:
        job = str(self._faker().job()).partition(",")[0]
        return job.title() if self._chance(0.5) else job

    def company(self) -> str:
        if self._language != "en" and self._chance(0.5):
            return f"{self.noun().title()} {self._faker().company_suffix()}"
        if self._chance(0.75):
            return self._names.organization()
        kinds = "Ltd|Inc.|GmbH|Logistics|Bank|Insurance|Clinic|Hospital|Group|& Sons|Systems|LLC"
        return f"{self._one(self.surname() + '|' + self.noun().title())} {self._one(kinds)}"

    def place(self) -> str:
        return self._names.place() if self._language == "en" else str(self._faker().city())
