"""The serving signatures, with the model's tables inside the graph."""

from collections.abc import Mapping
from typing import Any

import tensorflow as tf

from tfner.export.model_export import ModelExport
from tfner.export.spellings import character_rows
from tfner.features.tags import label_places, tag_names
from tfner.features.vectors import WordTable
from tfner.languages.word_classes import CLASS_PATTERNS
from tfner.networks.decoding import entity_edges
from tfner.networks.layers.word_encoder import Tensors
from tfner.networks.network import Network
from tfner.resources import Resources

_SENTENCES_AT_ONCE = 64


def hash_table(numbers: Mapping[str, int]) -> tf.lookup.StaticHashTable:
    pairs = tf.lookup.KeyValueTensorInitializer(
        list(numbers) or [""], list(numbers.values()) or [0]
    )
    return tf.lookup.StaticHashTable(pairs, 0)


class _Table(tf.Module):
    def __init__(self, table: WordTable, rows: Mapping[str, int]) -> None:
        super().__init__()
        self.values = tf.Variable(table.values, trainable=False)
        self.scales = tf.Variable(table.scales, trainable=False)
        self.rows = hash_table(rows)

    def vectors(self, rows: tf.Tensor) -> tf.Tensor:
        values = tf.cast(tf.gather(self.values, rows), tf.float32)
        return values * tf.gather(self.scales, rows)[:, None]


class Serving(tf.Module):
    def __init__(self, network: Network, resources: Resources) -> None:
        super().__init__()
        self._infer = network.infer
        self._labels = tf.constant(resources.config.labels)
        self._tags = tf.constant(tag_names(resources.config.labels))


class CharacterServing(Serving):
    def __init__(self, network: Network, export: ModelExport) -> None:
        resources = export.resources
        super().__init__(network, resources)
        table = resources.table
        self.table = _Table(table, character_rows(table, resources.config.text_rules))

    @tf.function(
        input_signature=[
            tf.TensorSpec([None, None], tf.string),
            tf.TensorSpec([None, None], tf.int32),
        ],
        autograph=False,
    )
    def serve(self, characters: tf.Tensor, word_separation: tf.Tensor) -> Tensors:
        present = tf.not_equal(characters, "")
        rows, words = tf.unique(self.table.rows.lookup(tf.reshape(characters, [-1])))
        outputs = self._infer(
            {
                "vectors": self.table.vectors(rows),
                "rows": rows,
                "words": tf.reshape(words, tf.shape(characters)),
                "classes": word_separation,
                "lengths": tf.math.count_nonzero(present, axis=1, dtype=tf.int32),
            }
        )
        tags = tf.where(present, tf.gather(self._tags, outputs["tags"]), "")
        return {"tags": tags, "scores": outputs["scores"]}


class TextServing(Serving):
    def __init__(self, network: Network, export: ModelExport) -> None:
        resources = export.resources
        super().__init__(network, resources)
        self.tables = {
            prefix: _Table(table, {word: row for row, word in enumerate(table.words)})
            for prefix, table in export.word_tables().items()
        }
        self.own_inputs = export.serving_inputs()
        self._language: Any = resources.config.text_rules
        self._feature = resources.feature

    @tf.function(input_signature=[tf.TensorSpec([None], tf.string)], autograph=False)
    def serve(self, texts: tf.Tensor) -> Tensors:
        from tfner.export import graph_tokenizer as text  # only this class needs tensorflow-text

        # One more text, so that no tensor is ever empty. Its entities are dropped.
        count = tf.size(texts, tf.int64)
        texts = tf.strings.unicode_transcode(tf.concat([texts, ["."]], 0), "UTF-8", "UTF-8")
        tokens, begins = text.tokenize(texts, self._language.rules, self._language.layout)
        distinct, places = tf.unique(tokens.words)
        by_word = self._describe(text.normalize(distinct))
        tags, scores = self._tag_sentences(by_word, places, begins)

        firsts, lasts = entity_edges(tf.where(tokens.documents < count, tags, 0), begins)
        documents = tf.gather(tokens.documents, firsts)
        starts, ends = tf.gather(tokens.starts, firsts), tf.gather(tokens.ends, lasts)
        kept, starts, ends = text.whole_spans(texts, documents, starts, ends)
        firsts, documents = tf.boolean_mask(firsts, kept), tf.boolean_mask(documents, kept)
        return {
            "document": documents,
            "start": text.code_points(texts, documents, starts),
            "end": text.code_points(texts, documents, ends),
            "text": text.substrings(texts, documents, starts, ends),
            "label": tf.gather(self._labels, label_places(tf.gather(tags, firsts))),
            "score": tf.gather(scores, firsts),
        }

    def _describe(self, words: tf.Tensor) -> Tensors:
        """What the networks need to know of each distinct word."""
        from tfner.export.graph_tokenizer import strip_accents

        keys = tf.strings.lower(words, "utf-8")
        matches = [tf.strings.regex_full_match(words, p) for p in CLASS_PATTERNS[self._feature]]
        by_word = {"classes": tf.argmax(tf.cast(tf.stack(matches), tf.int32), 0, tf.int32)}
        for prefix, table in self.tables.items():
            rows, plain_rows = (table.rows.lookup(k) for k in (keys, strip_accents(keys)))
            by_word[f"{prefix}rows"] = tf.where(rows > 0, rows, plain_rows)
        return by_word | {"keys": keys, "forms": words}

    def _tag(self, by_word: Tensors, places: tf.Tensor, lengths: tf.Tensor) -> Tensors:
        """`places`, [sentence, token], say which of the described words each token is."""
        distinct, words = tf.unique(tf.reshape(places, [-1]))
        words = tf.reshape(words, tf.shape(places))
        inputs = {name: tf.gather(values, distinct) for name, values in by_word.items()}
        for prefix, table in self.tables.items():
            inputs[f"{prefix}vectors"] = table.vectors(inputs[f"{prefix}rows"])
        inputs |= self.own_inputs(tf.gather(inputs.pop("keys"), words), inputs.pop("forms"))
        classes = tf.gather(inputs["classes"], words)
        lengths = tf.cast(lengths, tf.int32)
        return self._infer(inputs | {"words": words, "classes": classes, "lengths": lengths})

    def _tag_sentences(
        self, by_word: Tensors, places: tf.Tensor, begins: tf.Tensor
    ) -> tuple[tf.Tensor, tf.Tensor]:
        """A tag and a score for each token. A few sentences at a time keeps the padding small."""
        sentences = tf.RaggedTensor.from_row_starts(places, tf.where(begins)[:, 0])

        def tag_some(step: Any, tags: Any, scores: Any) -> Any:
            first = tf.cast(step, tf.int64) * _SENTENCES_AT_ONCE
            some = sentences[first : first + _SENTENCES_AT_ONCE]
            lengths = some.row_lengths()
            outputs = self._tag(by_word, some.to_tensor(), lengths)
            own = {
                name: tf.boolean_mask(v, tf.sequence_mask(lengths)) for name, v in outputs.items()
            }
            return step + 1, tags.write(step, own["tags"]), scores.write(step, own["scores"])

        steps = (tf.cast(sentences.nrows(), tf.int32) - 1) // _SENTENCES_AT_ONCE + 1
        empty = [
            tf.TensorArray(kind, steps, infer_shape=False, element_shape=[None])
            for kind in (tf.int32, tf.float32)
        ]
        _, tags, scores = tf.while_loop(lambda step, *_: step < steps, tag_some, (0, *empty))
        return tags.concat(), scores.concat()
