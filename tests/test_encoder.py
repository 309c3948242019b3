"""Reading a pretrained encoder, splitting tokens into its pieces, and what its layer computes."""

import json
import os
import threading

import ml_dtypes
import numpy as np
import pytest
import toy
from helpers import run_process, write
from hub_server import Hub
from hypothesis import given
from hypothesis import strategies as st
from tiny_encoder import PIECES, TinyEncoder
from tokenizers import Tokenizer

from tfner.architectures.sequential.network import SequentialTagger
from tfner.encoders import start_encoder
from tfner.encoders.bert.pieces import PieceSplitter
from tfner.encoders.bert.windows import END, START, lay_out
from tfner.encoders.pretrained import Pretrained
from tfner.errors import TfnerError
from tfner.languages import get_language


def start(folder, layers=0, language="en"):
    return start_encoder(Pretrained(folder), layers, get_language(language))


def encode(folder, sentences, layers=0):
    preprocessor, config, weights = start(folder, layers)
    network = SequentialTagger(["NAME"], preprocessor.size, encoder=config, units=2, layers=1)
    network.assign_encoder(weights)
    return network.word_encoder(preprocessor(sentences, "capitalization").arrays).numpy()


def pieces_of(arrays):
    return [PIECES[n] if n >= 0 else "" for n in arrays["piece_ids"]]


@pytest.mark.parametrize(
    ("kind", "layers", "dtype"),
    [
        ("bert", 2, np.float32),
        ("distilbert", 2, np.float16),
        ("roberta", 1, np.float32),
        ("xlm-roberta", 2, ml_dtypes.bfloat16),
    ],
)
def test_a_batch_equals_plain_bert_on_each_sentence(tmp_path, kind, layers, dtype):
    tiny = TinyEncoder(tmp_path, kind, dtype)
    first = tiny.states("ben cooked r ##i ##c ##e .".split(), layers)[[0, 1, 2, 6]]
    expected = np.concatenate([first, tiny.states(["again"], layers)])
    found = encode(tmp_path, [["Ben", "cooked", "rice", "."], ["again"]], layers)
    np.testing.assert_allclose(found, expected, atol=1e-4)


def test_a_long_sentence_is_read_in_overlapping_windows(tmp_path):
    tiny, tokens = TinyEncoder(tmp_path), list("abcdefghijklmnopqrstuvwxyz0123456789")
    expected = np.concatenate([tiny.states(tokens[:24])[:18], tiny.states(tokens[12:])[6:]])
    np.testing.assert_allclose(encode(tmp_path, [["ben"], tokens])[1:], expected, atol=1e-4)


@given(st.lists(st.integers(1, 90), min_size=1, max_size=4), st.integers(4, 40))
def test_every_piece_has_a_place_with_context_on_both_sides(lengths, window):
    sources, sizes, places = lay_out(lengths, window)
    assert sources[places].tolist() == list(range(sum(lengths)))
    ends = np.cumsum(sizes)
    assert sizes.max() <= window and ends[-1] == len(sources)
    assert set(sources[ends - sizes]) == {START} and set(sources[ends - 1]) == {END}
    sentences = np.append(np.repeat(range(len(lengths)), lengths), [-1, -1])
    margin = (window - 2) // 8
    for piece, place in enumerate(places):
        near = range(max(piece - margin, 0), piece + margin + 1)
        own = [p for p in near if p < len(places) and sentences[p] == sentences[piece]]
        assert [sources[place + p - piece] for p in own] == own


def test_odd_tokens_each_get_a_piece_and_a_case(tmp_path):
    preprocessor, config, _ = start(TinyEncoder(tmp_path).folder)
    tokens = ["\u200b", "\ud800", "[SEP]", "Ben", "BEN", "bEn", "x" * 10_000]
    arrays = preprocessor([[token] for token in tokens], "capitalization").arrays
    firsts, pieces = arrays["first_pieces"], pieces_of(arrays)
    assert [pieces[n] for n in firsts] == ["", "[UNK]", "[", "ben", "ben", "ben", "x"]
    assert pieces.count("[SEP]") == len(tokens) and arrays["window_lengths"][-1] == 18
    assert not arrays["piece_vectors"][firsts[0]].any()
    assert config.options["is_uncased"]
    assert arrays["piece_cases"][firsts].tolist() == [0, 0, 3, 2, 3, 4, 1]
    write(tmp_path / "tokenizer_config.json", '{"do_lower_case": false}')
    assert not start(tmp_path)[1].options["is_uncased"]


def test_a_chinese_token_is_one_piece(tmp_path):
    preprocessor, *_ = start(TinyEncoder(tmp_path).folder, language="zh")
    arrays = preprocessor([list("他去了北京")], "word-separation").arrays
    assert pieces_of(arrays)[1:-1] == list("他去了北京")
    assert arrays["classes"][0, -2:].tolist() == [1, 3]


def test_sentencepiece_marks_only_the_spaces_that_text_has():
    pieces = ["<unk>", "▁", "▁在", "在", "北", ",", "▁(", "(", "ø", "▁a"]
    definition = {
        "version": "1.0",
        "pre_tokenizer": {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "always"},
        "model": {"type": "Unigram", "unk_id": 0, "vocab": [[piece, -1.0] for piece in pieces]},
        "truncation": {"max_length": 1, "strategy": "LongestFirst", "stride": 0},
    }
    splitter = PieceSplitter(Tokenizer.from_str(json.dumps(definition)).to_str())

    def split(tokens, separator):
        return [pieces[n] for token in tokens for n in splitter(token, separator)]

    assert split("在北", "") == ["在", "北"]
    assert split("a,(ø", " ") == ["▁a", ",", "▁(", "▁", "ø"]


@pytest.mark.parametrize(
    ("config", "file", "content", "message"),
    [
        ({"model_type": "mpnet"}, "", "", "'mpnet', which is unsupported.*xlm-roberta"),
        ({"hidden_act": "relu"}, "", "", "unsupported.*relu"),
        ({"position_embedding_type": "relative_key"}, "", "", "unsupported.*relative_key"),
        ({"intermediate_size": 7}, "", "", "has the shape"),
        ({"num_attention_heads": 3}, "", "", "3 heads"),
        ({"num_hidden_layers": 3}, "", "", "no tensor encoder.layer.2"),
        ({"num_hidden_layers": 300_000}, "", "", "2 GB"),
        ({"format_version": 2}, "", "", "--from"),
        ({}, "model.safetensors", None, "no model.safetensors.*unsupported"),
        ({}, "model.safetensors", "a Git LFS pointer", "model.safetensors is damaged"),
        ({}, "vocab.txt", None, "no tokenizer.json"),
        ({}, "tokenizer.json", "{", "tokenizer.json is damaged"),
        ({}, "config.json", None, "not an encoder"),
    ],
)
def test_what_cannot_be_read_is_named(tmp_path, config, file, content, message):
    TinyEncoder(tmp_path, **config)
    if file:
        (tmp_path / file).unlink() if content is None else write(tmp_path / file, content)
    with pytest.raises(TfnerError, match=message):
        start(tmp_path)


@pytest.mark.parametrize(
    ("recipe", "options", "message"),
    [
        ('encoder = "tiny"\nencoder_layers = 3', [], "has only 2"),
        ('encoder = "./none"', [], "does not exist"),
        ('encoder = "tiny"\nvectors = "vectors.txt"', [], "Remove vectors"),
        ("encoder_layers = 1", [], "needs encoder"),
        ("training.encoder_learning_rate = 0", [], "needs a model with an encoder"),
        ("", ["--from", "twinet-ontonotes", "--encoder", "tiny"], "its own encoder"),
    ],
)
def test_a_wrong_request_is_named(cli, tmp_path, recipe, options, message):
    toy.write_data(tmp_path)
    TinyEncoder(tmp_path / "tiny")
    lines = ['architecture = "twinet"', 'train = [{path = "toy.gold_conll"}]', recipe]
    path = write(tmp_path / "recipe.toml", "\n".join(lines))
    assert message in cli("train", path, *options, "--output", tmp_path / "model", fails=True)


def test_only_the_needed_files_come_from_the_hub(tmp_path):
    folder = TinyEncoder(tmp_path / "tiny").folder
    files = {path.name: path.read_bytes() for path in folder.iterdir()}
    code = (
        "from tfner.encoders import *; from tfner.languages import get_language\n"
        "print(start_encoder(Pretrained('ana/tiny'), 0, get_language('en'))[1].options['name'])"
    )
    with Hub() as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        hub.repositories["ana/tiny"] = files | {"pytorch_model.bin": b"a pickle"}
        hub.private["ana/tiny"] = False
        env = {k: v for k, v in os.environ.items() if not k.startswith(("HF_", "HUGGING"))}
        env |= {"HF_ENDPOINT": hub.url, "HF_HOME": str(tmp_path), "no_proxy": "127.0.0.1"}
        env |= {"HF_HUB_DISABLE_XET": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}
        try:
            assert run_process("-c", code, env=env).strip() == "ana/tiny"
        finally:
            hub.shutdown()
    assert set(hub.fetched) == set(files)
