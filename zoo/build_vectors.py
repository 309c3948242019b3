"""Builds the zoo's vector tables.

python -m zoo.build_vectors english DATA zoo/glove-english [--spacy-model en_core_web_lg]
python -m zoo.build_vectors chinese DATA DATA/bert-chinese
python -m zoo.build_vectors chinese-words DATA DATA/chinese-words [--spacy-model zh_core_web_md]
"""

import argparse
from collections import Counter
from pathlib import Path

import numpy as np

from tfner.arrays import Array
from tfner.corpus.reading import read_corpus
from tfner.features.vectors import WordTable
from tfner.languages import chinese, get_language
from tfner.storage import names
from tfner.storage.manifest import write_manifest
from tfner.storage.tables import write_table
from tfner.text.characters import normalize

ENGLISH_WORDS = 162_000  # 300 bytes each keeps the file under 50 MB
CHINESE_SIZE, CHINESE_WORD_SIZE = 192, 64


def english_table(data: Path, spacy_model: str) -> WordTable:
    import spacy

    vocabulary = spacy.load(spacy_model, exclude=["parser", "ner"]).vocab
    rows: dict[str, int] = {}  # spaCy lists its words by frequency
    capitalized = set()
    for key, row in vocabulary.vectors.key2row.items():
        word = normalize(vocabulary.strings[key])
        if word.lower() not in rows and word.strip():
            rows[word.lower()] = row
            if word[0].isupper():
                capitalized.add(word.lower())
    counts: Counter[str] = Counter()
    for name in ("ontonotes-wsj/train", "model-labelled"):
        for sentence in read_corpus(data / name):
            offsets = sentence.offsets or get_language("en").tokenize(sentence.text)
            counts.update(normalize(sentence.text[start:end]).lower() for start, end in offsets)
    seen = [word for word, _ in counts.most_common() if word in rows]
    # Of the words that training never meets, names matter most: they count as twice as frequent.
    ranks = {
        word: rank / (2 if word in capitalized else 1)
        for rank, word in enumerate(rows)
        if word not in counts and word.replace("'", "").isalpha() and "'s" not in word
    }
    words = (seen + sorted(ranks, key=ranks.__getitem__))[:ENGLISH_WORDS]
    return WordTable.from_vectors(words, vocabulary.vectors.data[[rows[word] for word in words]])


def chinese_table(data: Path) -> WordTable:
    """The main components of bert-base-chinese's input embeddings."""
    from huggingface_hub import hf_hub_download
    from safetensors import safe_open

    repository = "google-bert/bert-base-chinese"
    pieces = Path(hf_hub_download(repository, "vocab.txt")).read_bytes().decode().split("\n")
    with safe_open(hf_hub_download(repository, "model.safetensors"), "numpy") as weights:
        embeddings = weights.get_tensor("bert.embeddings.word_embeddings.weight")
    rows = {
        piece: row
        for row, piece in enumerate(pieces)
        if len(piece) == 1 and chinese.fold(piece) == piece
    }
    sentences = read_corpus(data / "peoples-daily/train.jsonl")
    counts = Counter(chinese.fold(character) for s in sentences for character in s.text)
    characters = sorted(rows, key=lambda character: -counts[character])
    vectors = main_components(embeddings[[rows[c] for c in characters]], CHINESE_SIZE)
    return WordTable.from_vectors(characters, vectors * 0.5 / vectors.std())


def chinese_word_table(spacy_model: str) -> WordTable:
    """The main components of spaCy's fastText vectors. Nothing else of that model is used."""
    from spacy.util import get_model_meta, get_package_path
    from spacy.vocab import Vocab

    # Loading the whole model would need its segmenter installed.
    package = get_package_path(spacy_model)
    folder = package / f"{spacy_model}-{get_model_meta(package)['version']}" / "vocab"
    vocabulary = Vocab().from_disk(folder)
    rows = {vocabulary.strings[key]: row for key, row in vocabulary.vectors.key2row.items()}
    words = [word for word in rows if word.isalpha() and not word.isascii()]
    vectors = vocabulary.vectors.data
    directions = vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9)
    reduced = main_components(directions, CHINESE_WORD_SIZE)
    return WordTable.from_vectors(words, reduced[[rows[word] for word in words]])


def main_components(vectors: Array, size: int) -> Array:
    centred = vectors - vectors.mean(axis=0)
    return centred @ np.linalg.svd(centred, full_matrices=False)[2][:size].T


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language", choices=["english", "chinese", "chinese-words"])
    parser.add_argument("data", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--spacy-model")
    arguments = parser.parse_args()
    if arguments.language == "english":
        table = english_table(arguments.data, arguments.spacy_model or "en_core_web_lg")
    elif arguments.language == "chinese-words":
        table = chinese_word_table(arguments.spacy_model or "zh_core_web_md")
    else:
        table = chinese_table(arguments.data)
    write_table(table, arguments.output)
    write_manifest(arguments.output, names.TABLE)


if __name__ == "__main__":
    main()
