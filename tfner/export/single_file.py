"""One ONNX file from token strings to tags and scores: the tagger with its tables in front."""

from collections.abc import Callable, Iterable
from functools import partial, reduce
from typing import NamedTuple

import numpy as np
import onnx
from onnx import TensorProto, helper

from tfner.export import spellings
from tfner.export.model_export import ModelExport
from tfner.features.tags import tag_names
from tfner.features.vectors import WordTable
from tfner.features.words import END, OTHER, SPELLING_LENGTH, START, SYMBOLS
from tfner.languages import Language
from tfner.languages.word_classes import CLASS_PATTERNS
from tfner.networks.layers.onnx_builder import Builder

_ML = "ai.onnx.ml"
_EMPTY = np.array("", object)
_SPELLED = SPELLING_LENGTH - 2  # characters, between the marks at a word's start and end


class _Forms(NamedTuple):
    """What the graph makes of its tokens, before it looks them up."""

    spellings: str  # [word]: the distinct tokens, normalized
    keys: str  # [word]: those in lower case
    forms: str  # [form, word]: what a table is searched for. The first that it has counts
    classes: str  # [sentence, token]
    rows_of: Callable[[WordTable], dict[str, int]]  # the forms that a table has
    inputs: list[onnx.ValueInfoProto]  # that the graph takes besides `tokens`


def with_tables(tagger: onnx.ModelProto, export: ModelExport) -> onnx.ModelProto:
    """`tagger` is the graph of `export.whole()`."""
    b, resources = Builder("tables"), export.resources
    present = b.Not(b.Equal("tokens", _EMPTY))  # [sentence, token]
    distinct, _, places = b.nodes_of("Unique", 3, b.Reshape("tokens", [-1]))
    places = b.Reshape(places, b.Shape("tokens"))  # [sentence, token], among the distinct
    if resources.feature in CLASS_PATTERNS:
        words = _spaced_words(b, distinct, places, resources.feature)
    else:
        words = _characters(b, distinct, resources.config.text_rules)

    arrays = {
        "words": _int32(b, places),
        "lengths": b.ReduceSum(_int32(b, present), [1], keepdims=0),
        "classes": words.classes,
        **export.onnx_inputs(b, b.Gather(words.keys, places), words.spellings),
    }
    for prefix, table in export.word_tables().items():
        arrays[f"{prefix}rows"], arrays[f"{prefix}vectors"] = _rows_and_vectors(b, words, table)

    outputs = b.inline(tagger, arrays)
    tags = b.Gather(np.array(tag_names(resources.config.labels), object), outputs["tags"])
    b.name(b.Where(present, tags, _EMPTY), "tags")
    b.name(outputs["scores"], "scores")
    return _model(b, [_per_token("tokens", TensorProto.STRING), *words.inputs])


def _spaced_words(b: Builder, tokens: str, places: str, feature: str) -> _Forms:
    words = _normalized(b, tokens)
    keys = b.StringNormalizer(words, case_change_action="LOWER", locale="C")
    forms = b.Concat(b.Unsqueeze(keys, [0]), b.Unsqueeze(_unaccented(b, words), [0]), axis=0)
    first_match = b.ArgMax(_matches(b, words, CLASS_PATTERNS[feature]), axis=1, keepdims=0)
    classes = b.Gather(_int32(b, first_match), places)
    return _Forms(words, keys, forms, classes, spellings.word_rows, [])


def _characters(b: Builder, tokens: str, language: Language) -> _Forms:
    """The table lists every form of a character, and the caller says how words are separated."""
    separation = _per_token("word_separation", TensorProto.INT32)
    rows_of = partial(spellings.character_rows, language=language)
    return _Forms(tokens, tokens, b.Unsqueeze(tokens, [0]), separation.name, rows_of, [separation])


def _rows_and_vectors(b: Builder, words: _Forms, table: WordTable) -> tuple[str, str]:
    """[word] and [word, size]."""
    found = look_up(b, words.forms, words.rows_of(table))  # [form, word]
    first, last = b.Gather(found, 0), b.Gather(found, -1)
    rows = b.Where(b.Equal(first, np.int32(0)), last, first)
    values = b.Cast(b.Gather(table.values, rows), to=TensorProto.FLOAT)
    return rows, b.Mul(values, b.Gather(table.scales[:, None], rows))


def _model(b: Builder, inputs: list[onnx.ValueInfoProto]) -> onnx.ModelProto:
    outputs = [_per_token("tags", TensorProto.STRING), _per_token("scores", TensorProto.FLOAT)]
    graph = helper.make_graph(b.nodes, "tokens-to-tags", inputs, outputs, b.constants)
    # 20 brings the operators on strings, and changes none of the tagger's operators.
    opsets = [helper.make_opsetid("", 20), helper.make_opsetid(_ML, 2)]
    model = helper.make_model(graph, opset_imports=opsets, ir_version=9)
    onnx.checker.check_model(model)
    return model


def _per_token(name: str, kind: int) -> onnx.ValueInfoProto:
    return helper.make_tensor_value_info(name, kind, ["sentence", "token"])


def _int32(b: Builder, value: str) -> str:
    return b.Cast(value, to=TensorProto.INT32)


def look_up(b: Builder, keys: str, numbers: dict[str, int]) -> str:
    """Each key's number, or 0."""
    pairs = {"keys_strings": list(numbers) or [""], "values_int64s": list(numbers.values()) or [0]}
    return _int32(b, b.LabelEncoder(keys, domain=_ML, default_int64=0, **pairs))


def _normalized(b: Builder, tokens: str) -> str:
    aliases = spellings.word_aliases()
    pairs = {"keys_strings": list(aliases), "values_strings": list(aliases.values())}
    aliased = b.LabelEncoder(tokens, domain=_ML, default_string="", **pairs)
    return b.Where(b.Equal(aliased, _EMPTY), tokens, aliased)


def _matches(b: Builder, words: str, patterns: Iterable[str]) -> str:
    """[word, pattern] ones and zeros."""
    column = b.Unsqueeze(words, [1])
    return _int32(b, b.Concat(*(b.RegexFullMatch(column, pattern=p) for p in patterns), axis=1))


def symbols_in_onnx(b: Builder, words: str) -> str:
    """[word, SPELLING_LENGTH], as `features.words.symbols` gives.

    ONNX cannot take a string apart. So for each place, one pattern asks whether a character is
    there, and one more for each bit of its symbol.
    """
    bit_classes = spellings.symbol_bit_classes()
    questions = [".", *bit_classes]
    worths = np.array([OTHER, *(1 << bit for bit in range(len(bit_classes)))], np.int32)
    patterns = (f"(?s).{{{place}}}{asked}.*" for place in range(_SPELLED) for asked in questions)
    answers = b.Reshape(_matches(b, words, patterns), [-1, _SPELLED, len(questions)])
    symbols = b.ReduceSum(b.Mul(answers, worths), [2], keepdims=0)  # [word, place]; 0 past the end
    started = b.Pad(b.Pad(symbols, [0, 1, 0, 0], np.int32(START)), [0, 0, 0, 1])
    lengths = b.ReduceSum(b.Sign(started), [1])  # [word, 1]
    is_end = b.Equal(lengths, np.arange(SPELLING_LENGTH, dtype=np.int32))
    return b.Where(is_end, np.int32(END), started)


def _unaccented(b: Builder, words: str) -> str:
    """Each word that is not ASCII, spelled again from its symbols in lower case. Others are ""."""
    fits = b.RegexFullMatch(words, pattern=f".{{1,{_SPELLED}}}")
    is_chosen = b.And(fits, b.Not(b.RegexFullMatch(words, pattern="[[:ascii:]]*")))  # [word]
    letter_of = {symbol: chr(point).lower() for point, symbol in enumerate(SYMBOLS.tolist())}
    letter_of |= {0: "", START: "", END: "", OTHER: "\t"}  # no word of a table has a tab
    alphabet = np.array([letter_of[symbol] for symbol in range(len(letter_of))], object)
    symbols = symbols_in_onnx(b, b.Compress(words, is_chosen, axis=0))  # [chosen, place]
    letters = b.Gather(alphabet, symbols)
    respelled = reduce(
        b.StringConcat, (b.Gather(letters, n, axis=1) for n in range(SPELLING_LENGTH))
    )
    ones = _int32(b, is_chosen)
    numbers = b.Mul(b.CumSum(ones, 0), ones)  # [word]: among the chosen, from 1; else 0
    return b.Gather(b.Concat(_EMPTY[None], respelled, axis=0), numbers)
