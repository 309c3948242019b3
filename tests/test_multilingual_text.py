import pytest

from tfner.languages import get_language

SENTENCES = [
    "Am 3. Oktober kam Dr. Vogt z. B. zum 1. FC Köln.|Er wurde 4.|Die Fans sangen.",
    "Sie rief: „Halt!“|Dann war Ruhe.|»Gut«, sagte er.",
    "Il a dit : « C'est fini. »|M. Roux est parti.",
    "La Sra. Ruiz vive en la Avda. Libertad.|¿Desde cuándo?|Dijo que no.|Ana calló.",
    "Il dott. Neri e l'avv. Bassi sono qui.|Arrivano domani.",
    "Mieszka przy ul. Długiej z prof. Kotem.|Pracuje w Łodzi.",
    "Он живёт на ул. Мира в г. Туле.|А. С. Орлов — его сосед.",
]


@pytest.mark.parametrize("marked", SENTENCES)
def test_sentences(marked):
    text = marked.replace("|", " ")
    found = [text[s.offsets[0][0] : s.offsets[-1][1]] for s in get_language("mul").read(text)]
    assert found == marked.split("|")


def test_an_elision_is_a_token_apart_from_its_name():
    words = get_language("mul").words("L'Allemagne, jusqu’à l’Élysée, dell'Unione")
    assert words == ["L'", "Allemagne", ",", "jusqu’", "à", "l’", "Élysée", ",", "dell'", "Unione"]


def test_a_model_with_the_plain_rules_keeps_them():
    assert get_language("mul", 1).words("l'eau, 3. Mai") == ["l", "'", "eau", ",", "3", ".", "Mai"]
