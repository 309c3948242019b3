"""The vectors of the Chinese words that cover a character."""

import numpy as np
from helpers import named, write

import tfner
from tfner.architectures.twinet.phrase_vectors import PhraseVectors
from tfner.architectures.twinet.phrases import LENGTHS, VALUE_SCALE, build_phrase_table
from tfner.features.vectors import WordTable
from tfner.languages import get_language


def test_the_graphs_look_up_equals_a_dictionarys():
    rng = np.random.default_rng(0)
    alphabet = list("山水河海天地")
    characters = WordTable.from_vectors(alphabet, rng.normal(size=(len(alphabet), 2)))
    vectors = {"山水": [1, 1], "河海天": [1, -1], "水河海天": [-1, 1], "火山": [-1, -1]}
    words = WordTable.from_vectors(list(vectors), np.float32(list(vectors.values())))
    table = build_phrase_table(words, characters, get_language("zh").key)
    assert np.abs(table.values).tolist() == [[VALUE_SCALE] * 2] * 3  # 火 is no known character
    layer = PhraseVectors(table.sizes)
    layer.fill(table)
    text = "地山水河海天火山山水"
    found = layer(characters.find(text)[None]).numpy()[0]

    def embedded(start, length):
        word = text[start : start + length] if start >= 0 else ""
        known = len(word) == length and word in vectors and "火" not in word
        return layer.perceptron(np.float32([vectors[word] if known else [0, 0]])).numpy()[0] * known

    for at in range(len(text)):
        wanted = [embedded(at - place, length) for length in LENGTHS for place in range(length)]
        np.testing.assert_allclose(found[at], np.concatenate(wanted), atol=1e-6)
    assert found.any()


def test_training_from_vector_files(cli, tmp_path):
    rows = ["我 O\n去 O\n上 B-LOC\n海 I-LOC\n", "他 O\n在 O\n海 O\n上 O\n"]
    write(tmp_path / "toy.conll", "\n".join(rows * 10))
    write(tmp_path / "characters.txt", "我 1 0\n去 0 1\n上 1 1\n海 -1 1\n")
    write(tmp_path / "words.txt", "上海 1 -1\n海上 -1 1\n")
    recipe = write(
        tmp_path / "recipe.toml",
        """architecture = "twinet"
language = "zh"
vectors = "characters.txt"
phrase_vectors = "words.txt"
network = {units = 12}
training = {epochs = 10, batch_tokens = 20, learning_rate = 0.02}
train = [{path = "toy.conll"}]
""",
    )
    cli("train", recipe, "--output", tmp_path / "model")
    assert named(tfner.load(tmp_path / "model")("我去上海")) == [("上海", "LOC")]
    assert "phrase_vectors" in (tmp_path / "model" / "README.md").read_text("utf-8")
