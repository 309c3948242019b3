from helpers import run_python


def test_the_component_is_found_by_its_entry_point_and_saves(tmp_path):
    code = """
import spacy
nlp = spacy.blank("en")
nlp.add_pipe("tfner")
nlp.to_disk("saved")
docs = [nlp("Maria Okafor left."), *spacy.load("saved").pipe(["", "Rain in Lima."])]
print([[(span.text, span.label_) for span in doc.ents] for doc in docs])
"""
    assert run_python(code, tmp_path) == "[[('Maria Okafor', 'PERSON')], [], [('Lima', 'GPE')]]\n"
