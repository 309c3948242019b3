"""Scores zoo models on their test and dev sets, and writes the scores into their configs and cards.

python -m zoo.score_models DATA [NAME ...]
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

import tfner
from benchmarks.ablation import ablations
from benchmarks.genres import read_genres, score_tagger
from benchmarks.languages import read_languages
from benchmarks.test_sets import TEST_SETS, TestSet
from tfner.architectures.brnn_cnn.parser.objective import ParserObjective
from tfner.architectures.brnn_cnn.resources import TreeResources
from tfner.corpus.reading import read_corpus
from tfner.evaluation import predict_corpus
from tfner.export.card import write_card
from tfner.resources import Resources, onnx_runs
from tfner.storage.config import Result, read_config
from tfner.storage.manifest import files_under, write_manifest
from tfner.storage.presets import ZOO
from tfner.storage.zoo import zoo_names
from tfner.train.data.examples import make_group
from tfner.train.loop.objectives import entity_f1
from tfner.train.recipe import Source
from zoo.chinese import cluener

SETS = {
    "en": {name: TEST_SETS[name] for name in ("ontonotes-wsj", "worldwide")},
    "zh": {
        "peoples-daily": TestSet("peoples-daily/test.jsonl", names_only=False),
        "uner-zh-gsdsimp": TestSet("uner-zh-gsdsimp/zh_gsdsimp-ud-test.iob2", names_only=False),
    },
}
NOTES = {
    "ontonotes-wsj": "WSJ section 00, the corpus's tokens; not the papers' test set",
    "worldwide": "people, organizations and places",
    "genres": "the mean over six genres of whole documents; people, organizations and places",
    "peoples-daily": "raw text",
    "uner-zh-gsdsimp": "raw text",
    "cluener": "its public dev set, which chose nothing; people and organizations",
}


def test_results(tagger: tfner.Tagger, data: Path) -> Iterator[Result]:
    for name, test_set in SETS.get(tagger.language, {}).items():
        sentences = test_set.read(data)
        f1 = test_set.f1(sentences, predict_corpus(tagger, sentences, raw=tagger.language == "zh"))
        note = NOTES[name]
        if name == "worldwide" and any(name in source.name for source in tagger.config.sources):
            note += "; other Worldwide articles were in training"
        yield Result(dataset=name, split="test", value=round(f1, 4), note=note)


def cluener_result(tagger: tfner.Tagger, data: Path) -> Result:
    f1 = round(cluener.f1(read_corpus(data / "cluener/dev.json"), tagger), 4)
    return Result(dataset="cluener", split="test", value=f1, note=NOTES["cluener"])


def language_results(tagger: tfner.Tagger, data: Path) -> Iterator[Result]:
    note = "whole documents; people, organizations and places"
    for code, f1 in score_tagger(read_languages(data), tagger).items():
        yield Result(dataset=f"languages-{code}", split="test", value=round(f1 / 100, 4), note=note)


def ablation_results(name: str, data: Path) -> Iterator[Result]:
    _, *parts = ablations(ZOO / name, data).items()
    for note, f1 in parts:
        value = round(f1, 4)
        yield Result(
            dataset="ontonotes-wsj", split="test", metric="ablation", value=value, note=note
        )


def dev_results(name: str, data: Path) -> Iterator[Result]:
    """Training's figures, measured again, since `zoo.install` has rounded the weights."""
    resources = Resources.read(ZOO / name)
    config = resources.config
    runs = onnx_runs(ZOO / name, config)
    results = [result for result in config.results if result.split == "dev"]
    (path,) = {result.dataset for result in results}
    source, sentences = Source(path=path), read_corpus(data / path)
    dev = make_group(source, sentences, config.text_rules).examples
    scores = {"f1": entity_f1(resources.predictor(runs), dev)}
    if isinstance(resources, TreeResources) and (parser := resources.predictor(runs).parser):
        trees = make_group(source, sentences, config.text_rules, with_trees=True).examples
        scores |= ParserObjective(parser).evaluate(trees)
    return (replace(result, value=round(scores[result.metric], 4)) for result in results)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("names", nargs="*", default=zoo_names())
    options = parser.parse_args()
    for name in options.names:
        config = read_config(ZOO / name)
        scores = tuple(test_results(tfner.load(name), options.data))
        if getattr(config.network, "parser_states", False):
            scores += tuple(ablation_results(name, options.data))
        if config.language == "en":
            mean = score_tagger(read_genres(options.data), tfner.load(name))["mean"] / 100
            note = NOTES["genres"]
            scores += (Result(dataset="six-genres", split="test", value=round(mean, 4), note=note),)
        elif config.language == "mul":
            scores += tuple(language_results(tfner.load(name), options.data))
        else:
            scores += (cluener_result(tfner.load(name), options.data),)
        scores += tuple(dev_results(name, options.data))
        config = replace(config, results=scores)
        config.write(ZOO / name)
        write_card(ZOO / name, config, name)
        write_manifest(ZOO / name, files_under(ZOO / name))
        print(name, *(f"{result.dataset} {100 * result.value:.2f}" for result in scores))


if __name__ == "__main__":
    main()
