import pytest
from helpers import run_python

from tfner.tagging.detection import detect_language

GERMAN = "Die Firma hat ihren Sitz seit vielen Jahren in Bremen und beschäftigt dort neun Leute. "
PLAIN_ENGLISH = [
    "",
    "Guten Tag",
    "Ines Prado left Lisbon on Friday.",
    "The patient has rhabdomyolysis and hypokalaemia.",
    "lol gonna grab tacos tmrw, wanna come",
    "Jürgen Müller\nBjörn Schäfer\nAnnelies van der Meer\nKarl zu Löwenstein\nSören Kühn",
    "MÜLLER, JÜRGEN; SCHÄFER, BJÖRN; KÜHN, SÖREN; WEISS, JÖRG; GRÜN, KÄTHE",
    "name,city\nJosé Núñez,Córdoba\nJoão dos Santos,São Paulo\nZoë de la Tour,Besançon",
    "Mar 4 09:12:44 web01 sshd[221]: pam_unix(sshd:session): session opened uid=0",
    "for (int idx = 0; idx < cnt; idx++) { buf[idx] = strtol(argv[idx], NULL, 10); }",
    "Ines Prado met Анна Петрова and 王小明",
    "Ask for 王小明",
    "Jürgen,\n\nSounds good.\n\nCheers,\nBjörn Schäfer\nInstitut für Physik\nAn der Alster 4",
    "Jürgen Müller,\nBjörn Schäfer,\nSören Kühn,\nKäthe Grün.",
    "Rx:\nAmoxicillin 500 mg tid.\nIbuprofen prn.",
    "id,name\n1,Ines Prado\n2,Анна Петрова",
]


@pytest.mark.parametrize("text", PLAIN_ENGLISH)
def test_what_is_not_clearly_another_language_is_english(text):
    assert detect_language(text) == "en"


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("de", GERMAN),
        ("de", GERMAN.upper()),
        ("de", "Received: from the mail relay of this company\n" * 20 + GERMAN * 40),
        ("de", f"<style>{'p { margin: 0 } ' * 200}</style><p>{GERMAN}</p>"),
        ("es", "Rocío trabaja desde hace tres años en una fábrica de Sevilla."),
        ("fr", "Maëlle habite à Rennes depuis qu'elle a quitté l'Allemagne."),
        ("id", "Siti sudah bekerja di perusahaan itu selama tiga tahun."),
        ("ru", "Анна уже три года работает в Казани, и ей всё очень нравится."),
        ("de", "Guten Tag Frau Albers,\n\nder Termin ist am Montag.\n\nJens Otte\nSales Manager"),
        ("es", "Estimado Sr. Molina:\r\nAdjunto la factura.\r\nAtentamente,\r\nLucía Ferrer"),
        ("fr", "Bonjour Madame Leroy,\n\nVoici le devis.\n\nCordialement,\nJulien Moreau\nLyon"),
        ("ru", "Президент банка Иван Орлов"),
        ("bg", "Договорът е подписан във Варна."),
        ("zh", "王小明"),
        ("zh", "我在Microsoft工作。"),
        ("zh", "他昨天從臺北飛往高雄。"),
        ("ja", "田中さんは昨日東京から大阪へ行きました。"),
    ],
)
def test_other_languages(language, text):
    assert detect_language(text) == language


def test_plain_english_needs_no_identifier():
    code = (
        "import sys; from tfner.tagging.detection import detect_language\n"
        f"for text in {PLAIN_ENGLISH!a}: detect_language(text); print('py3langid' in sys.modules)"
    )
    assert run_python(code).split() == ["False"] * len(PLAIN_ENGLISH)
