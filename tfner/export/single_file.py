"""One ONNX file from token strings to tags and scores: the tagger with its tables in front."""

from collections.abc import Iterable
from functools import partial, reduce

import numpy as np
import onnx
from onnx import TensorProto, helper

from tfner.export import spellings
from tfner.export.model_export import ModelExport
from tfner.features.tags import tag_names
from tfner.features.words import END, OTHER, SPELLING_LENGTH, START, SYMBOLS
from tfner.languages.word_classes import CLASS_PATTERNS
from tfner.networks.layers.onnx_builder import Builder

_ML = "ai.onnx.ml"
_EMPTY = np.array("", object)


def with_tables(tagger: onnx.ModelProto, export: ModelExport) -> onnx.ModelProto:
    config = export.resources.config
    wanted = {spec.name for spec in tagger.graph.input}
    model = onnx.compose.add_prefix(tagger, "core/")
    graph = model.graph
    b = Builder("tables")
    inputs = [_per_token("tokens", TensorProto.STRING)]
    present = b.Not(b.Equal("tokens", _EMPTY))
    distinct, _, places = b.nodes_of("Unique", 3, b.Reshape("tokens", [-1]))
    places = b.Reshape(places, b.Shape("tokens"))
    arrays = {
        "words": _int32(b, places),
        "lengths": b.ReduceSum(_int32(b, present), [1], keepdims=0),
    }
    if (feature := export.resources.feature) in CLASS_PATTERNS:
        words = _normalized(b, distinct)
        keys = b.StringNormalizer(words, case_change_action="LOWER", locale="C")
        arrays["classes"] = b.Gather(_classes(b, words, feature), places)
        tried = b.Concat(b.Unsqueeze(keys, [0]), b.Unsqueeze(_unaccented(b, words), [0]), axis=0)
        rows_of = spellings.word_rows
    else:
        inputs.append(_per_token("word_separation", TensorProto.INT32))
        words = keys = distinct
        tried = b.Unsqueeze(keys, [0])
        arrays["classes"] = "word_separation"
        rows_of = partial(spellings.character_rows, language=config.text_rules)
    for prefix, table in export.word_tables().items():
        found = look_up(b, tried, rows_of(table))
        exact, plain = b.Gather(found, 0), b.Gather(found, -1)
        arrays[f"{prefix}rows"] = rows = b.Where(b.Equal(exact, np.int32(0)), plain, exact)
        values = b.Cast(b.Gather(table.values, rows), to=TensorProto.FLOAT)
        arrays[f"{prefix}vectors"] = b.Mul(values, b.Gather(table.scales[:, None], rows))
    if "spellings" in wanted:
        arrays["spellings"] = _symbols(b, words)
    arrays |= export.onnx_inputs(b, b.Gather(keys, places))
    for name, value in arrays.items():
        b.name(value, f"core/{name}")
    b.nodes += graph.node
    b.constants += graph.initializer
    names = np.array(tag_names(config.labels), object)
    b.name(b.Where(present, b.Gather(names, "core/tags"), _EMPTY), "tags")
    b.name("core/scores", "scores")
    b.replace_contents(graph)
    del graph.input[:], graph.output[:], model.opset_import[:]
    graph.input.extend(inputs)
    graph.output.extend(
        [_per_token("tags", TensorProto.STRING), _per_token("scores", TensorProto.FLOAT)]
    )
    # 20 brings the operators on strings, and changes none of the tagger's operators.
    model.opset_import.extend([helper.make_opsetid("", 20), helper.make_opsetid(_ML, 2)])
    model.ir_version = 9
    onnx.checker.check_model(model)
    return model


def _per_token(name: str, kind: int) -> onnx.ValueInfoProto:
    return helper.make_tensor_value_info(name, kind, ["sentence", "token"])


def _int32(b: Builder, value: str) -> str:
    return b.Cast(value, to=TensorProto.INT32)


def look_up(b: Builder, keys: str, numbers: dict[str, int]) -> str:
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


def _classes(b: Builder, words: str, feature: str) -> str:
    return _int32(b, b.ArgMax(_matches(b, words, CLASS_PATTERNS[feature]), axis=1, keepdims=0))


def _symbols(b: Builder, words: str) -> str:
    """ONNX cannot take a string apart, so a pattern reads each bit of each character's symbol."""
    kept, classes = SPELLING_LENGTH - 2, [".", *spellings.symbol_bit_classes()]
    patterns = (f"(?s).{{{place}}}{members}.*" for place in range(kept) for members in classes)
    matches = b.Reshape(_matches(b, words, patterns), [-1, kept, len(classes)])
    worths = np.array([OTHER, *(1 << bit for bit in range(len(classes) - 1))], np.int32)
    characters = b.ReduceSum(b.Mul(matches, worths), [2], keepdims=0)  # 0 past the word's end
    marked = b.Pad(b.Pad(characters, [0, 1, 0, 0], np.int32(START)), [0, 0, 0, 1])
    lengths = b.ReduceSum(b.Sign(marked), [1])
    is_end = b.Equal(lengths, np.arange(SPELLING_LENGTH, dtype=np.int32))
    return b.Where(is_end, np.int32(END), marked)


def _unaccented(b: Builder, words: str) -> str:
    """Each word that is not ASCII, spelled again from its symbols in lower case. Others are ""."""
    fits = b.RegexFullMatch(words, pattern=f".{{1,{SPELLING_LENGTH - 2}}}")
    chosen = b.And(fits, b.Not(b.RegexFullMatch(words, pattern="[[:ascii:]]*")))
    letters = {symbol: chr(point).lower() for point, symbol in enumerate(SYMBOLS.tolist())}
    letters |= {0: "", START: "", END: "", OTHER: "\t"}  # no word of a table has a tab
    alphabet = np.array([letters[symbol] for symbol in range(len(letters))], object)
    spelled = b.Gather(alphabet, _symbols(b, b.Compress(words, chosen, axis=0)))
    joined = reduce(b.StringConcat, (b.Gather(spelled, n, axis=1) for n in range(SPELLING_LENGTH)))
    counted = _int32(b, chosen)
    return b.Gather(b.Concat(_EMPTY[None], joined, axis=0), b.Mul(b.CumSum(counted, 0), counted))
