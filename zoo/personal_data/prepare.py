"""Makes the training data of the network for personal data, and the model that it starts from.

python -m zoo.personal_data.prepare DATA OUTPUT
python -m tfner.train zoo/twinet-personal-data/recipe.toml --data OUTPUT --from OUTPUT/start \\
    --output trained
python -m zoo.install trained twinet-personal-data
"""

import argparse
import json
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from random import Random

import numpy as np
from msgspec import structs

from tfner.encoders.word_vectors import WordVectorPreprocessor
from tfner.redaction.tokens import Reader
from tfner.resources import Resources
from tfner.storage.manifest import files_under, write_manifest
from tfner.storage.zoo import resolve
from tfner.text.characters import normalize, strip_accents
from zoo.english.name_lists import NameLists
from zoo.english.prepare import read_passages
from zoo.personal_data.grammar import Parts
from zoo.personal_data.layouts import Layouts, as_it_is, recased
from zoo.personal_data.prose import read_prose, with_other_people
from zoo.personal_data.values import LOCALES

_BASE = "twinet-english"
_SHARES = dict.fromkeys(LOCALES, 0.03) | {"en": 0.66, "es": 0.05, "de": 0.045, "zh": 0.035}
_PROSE_SHARE = 0.25
_LONGEST = 128  # tokens
_NEW_WORDS, _FOREIGN_WORDS = 14_000, 7_000  # the other new words are stand-ins
_DEV_DOCUMENTS = 1_000

Example = tuple[list[str], list[str]]  # tokens and tags


def documents(data: Path, count: int, rng: Random) -> Iterator[Parts]:
    news = read_passages(data / "model-labelled-open" / "wikinews.jsonl")
    names = NameLists(data / "names", [sentence for own in news for sentence in own], rng)
    for language, share in _SHARES.items():
        prose = read_prose(data, language, rng)
        layouts = Layouts(language, names, prose, rng)
        for _ in range(round(count * share)):
            if rng.random() > _PROSE_SHARE:
                yield layouts.document()
                continue
            first, gap = rng.randrange(len(prose)), rng.choice([" ", " ", " ", "\n", "\n\n"])
            parts = [part for own in prose[first : first + 3] for part in (*own, (gap, ""))]
            parts = with_other_people(parts, layouts.values) if rng.random() < 0.5 else parts
            yield recased(parts, rng.choices([as_it_is, str.lower, str.upper], [85, 11, 4])[0])


def example(parts: Parts, read: Reader, rng: Random) -> Example:
    owners = [number for number, (text, _) in enumerate(parts) for _ in text]
    words, tags, last = [], [], -1
    for word, start, end in read("".join(text for text, _ in parts)):
        owner = owners[start]
        label = parts[owner][1] if end > start or owner == last else ""
        words.append(word)
        tags.append(f"{'I' if owner == last else 'B'}-{label}" if label else "O")
        last = owner if end > start else last
    # A long text is read in windows, which start and end anywhere.
    first = rng.randint(0, max(len(words) - _LONGEST, 0))
    words, tags = words[first : first + _LONGEST], tags[first : first + _LONGEST]
    return words, [tag.replace("I-", "B-") for tag in tags[:1]] + tags[1:]


def knowing(words: set[str], forgotten: float = 0) -> Callable[[str], bool]:
    """A share of the longer words can be forgotten, since real text has many that we lack."""
    return lambda word: (
        (word in words or strip_accents(word) in words)
        and (len(word) < 5 or zlib.crc32(word.encode()) >= forgotten * 2**32)
    )


def commonest_unknown(words: Counter[str], known: set[str], most: int) -> list[str]:
    keys: Counter[str] = Counter()
    for word, count in words.items():
        keys[normalize(word).lower()] += count
    is_known = knowing(known)
    return [key for key, n in keys.most_common() if n > 4 and key.strip() and not is_known(key)][
        :most
    ]


def write_start(folder: Path, base: Resources, new_words: Sequence[str]) -> None:
    """The base model, with a blank row that can be trained for each new word."""
    from tfner.networks.loading import load_networks

    weights = load_networks(resolve(_BASE), base.config)["tagger"].weight_arrays()
    table = weights["words/table"]
    weights["words/table"] = np.insert(table, [1] * len(new_words), table[0], axis=0)
    network = structs.replace(base.config.network, trainable_words=len(weights["words/table"]))
    words = WordVectorPreprocessor(base.config.text_rules, base.table.with_new_words(new_words))
    config = structs.replace(base.config, network=network, new_words=len(new_words))
    folder.mkdir(exist_ok=True)
    Resources(config, words).write(folder)
    np.savez(folder / "tagger.npz", **weights)
    write_manifest(folder, files_under(folder))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--documents", type=int, default=130_000)
    options, rng = parser.parse_args(), Random(0)
    made = list(documents(options.data, options.documents, rng))
    rng.shuffle(made)

    base = Resources.read(resolve(_BASE))
    known, as_written = set(base.table.words), Reader(lambda word: word.isalpha())
    # No name gets a row, so that the network learns to tell names that it has never met.
    unlabelled = (text for parts in made[:60_000] for text, label in parts if not label)
    counts = Counter(word for word, _, _ in as_written(" ".join(unlabelled)) if word.isalpha())
    spelt_out = known.union(commonest_unknown(counts, known, _FOREIGN_WORDS))
    readers = [Reader(knowing(spelt_out, share)) for share in (0, 0, 0, 0.05, 0.2)]
    examples = [example(parts, rng.choice(readers), rng) for parts in made]
    counts = Counter(word for words, _ in examples for word in words)
    new_words = commonest_unknown(counts, known, _NEW_WORDS)

    options.output.mkdir(parents=True, exist_ok=True)
    splits = {"dev": examples[:_DEV_DOCUMENTS], "train": examples[_DEV_DOCUMENTS:]}
    for name, own in splits.items():
        with (options.output / f"{name}.jsonl").open("w", encoding="utf-8") as file:
            file.writelines(json.dumps({"tokens": w, "ner_tags": t}) + "\n" for w, t in own if w)
    write_start(options.output / "start", base, new_words)
    print(counts.total(), "tokens,", len(new_words), "new words")


if __name__ == "__main__":
    main()
