from helpers import run_python


def test_the_component_is_found_by_its_entry_point_and_keeps_spacys_contract(tmp_path):
    code = """
import pickle, shutil, spacy
from spacy.training import Example
from tfner.storage.presets import ZOO

def names(nlp):
    docs = [nlp("Maria Okafor left."), *nlp.pipe(["", "Rain in Lima."])]
    return [[(span.text, span.label_) for span in doc.ents] for doc in docs]

shutil.copytree(ZOO / "twinet-ontonotes", "mine")
nlp = spacy.blank("en")
nlp.add_pipe("tfner", config={"model": "mien"})
try:
    raise AssertionError(nlp("Rain."))
except ValueError as error:
    assert "Unknown model 'mien'" in str(error)

nlp = spacy.blank("xx")
nlp.add_pipe("tfner")
nlp.to_disk("chooser")
assert spacy.load("chooser")("王小明 昨天从北京飞往上海。").ents[0].text == "王小明"

nlp = spacy.blank("en")
nlp.add_pipe("tfner", config={"model": "mine"})
nlp.to_disk("saved")
content = nlp.to_bytes()
shutil.rmtree("mine")
saved = spacy.load("saved")
saved.to_disk("saved")
from_bytes = spacy.util.load_model_from_config(nlp.config).from_bytes(content)
assert names(nlp) == names(saved) == names(from_bytes) == names(pickle.loads(pickle.dumps(saved)))
assert "GPE" in saved.pipe_labels["tfner"]

gold = {"entities": [(0, 4, "EVENT"), (8, 12, "GPE")]}
scores = saved.evaluate([Example.from_dict(saved.make_doc("Rain in Lima."), gold)])
assert (scores["ents_p"], scores["ents_r"], scores["ents_f"]) == (1, 1 / 2, 2 / 3)
print(names(saved))
"""
    assert run_python(code, tmp_path) == "[[('Maria Okafor', 'PERSON')], [], [('Lima', 'GPE')]]\n"
