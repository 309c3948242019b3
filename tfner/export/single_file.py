"""One ONNX file from token strings to tags and scores: the tagger with its tables in front."""

import numpy as np
import onnx
from onnx import TensorProto, helper

from tfner.export import spellings
from tfner.features.classes import CLASS_PATTERNS
from tfner.features.tags import tag_names
from tfner.layers.onnx_builder import Builder
from tfner.resources import Resources

_ML = "ai.onnx.ml"
_EMPTY = np.array("", object)


def with_tables(tagger: onnx.ModelProto, resources: Resources) -> onnx.ModelProto:
    config, table = resources.config, resources.table
    model = onnx.compose.add_prefix(tagger, "core/")
    graph = model.graph
    b = Builder("tables")
    inputs = [_per_token("tokens", TensorProto.STRING)]
    shape, tokens = b.Shape("tokens"), b.Reshape("tokens", [-1])
    present = b.Not(b.Equal("tokens", _EMPTY))
    if config.network.feature not in CLASS_PATTERNS:
        inputs.append(_per_token("word_separation", TensorProto.INT32))
        classes = "word_separation"
        rows = _look_up(b, tokens, spellings.character_rows(table, config.text_rules))
    else:
        classes, keys = _classes_and_keys(b, tokens, config.network.feature)
        classes = _int32(b, b.Reshape(classes, shape))
        rows = _look_up(b, keys, spellings.word_rows(table))
    values = b.Cast(b.Gather(table.values, rows), to=TensorProto.FLOAT)
    arrays = {
        "vectors": b.Mul(values, b.Gather(table.scales[:, None], rows)),
        "rows": _int32(b, rows),
        "words": _int32(b, b.Reshape(b.Range(0, b.Size("tokens"), 1), shape)),
        "classes": classes,
        "lengths": b.ReduceSum(_int32(b, present), [1], keepdims=0),
    }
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
    # 20 brings RegexFullMatch, and changes none of the tagger's operators.
    model.opset_import.extend([helper.make_opsetid("", 20), helper.make_opsetid(_ML, 2)])
    model.ir_version = 9
    onnx.checker.check_model(model)
    return model


def _per_token(name: str, kind: int) -> onnx.ValueInfoProto:
    return helper.make_tensor_value_info(name, kind, ["sentence", "token"])


def _int32(b: Builder, value: str) -> str:
    return b.Cast(value, to=TensorProto.INT32)


def _look_up(b: Builder, keys: str, rows: dict[str, int]) -> str:
    pairs = {"keys_strings": list(rows), "values_int64s": list(rows.values())}
    return b.LabelEncoder(keys, domain=_ML, default_int64=0, **pairs)


def _classes_and_keys(b: Builder, tokens: str, feature: str) -> tuple[str, str]:
    aliases = spellings.word_aliases()
    pairs = {"keys_strings": list(aliases), "values_strings": list(aliases.values())}
    aliased = b.LabelEncoder(tokens, domain=_ML, default_string="", **pairs)
    words = b.Where(b.Equal(aliased, _EMPTY), tokens, aliased)
    matches = [
        b.Unsqueeze(b.RegexFullMatch(words, pattern=p), [0]) for p in CLASS_PATTERNS[feature]
    ]
    classes = b.ArgMax(_int32(b, b.Concat(*matches, axis=0)), axis=0, keepdims=0)
    return classes, b.StringNormalizer(words, case_change_action="LOWER", locale="C")
