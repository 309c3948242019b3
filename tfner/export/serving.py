"""The serving signatures of a sequence model, with its tables inside the graph."""

from typing import Any

import tensorflow as tf

from tfner.export.spellings import character_rows
from tfner.features.classes import CLASS_PATTERNS
from tfner.features.tags import label_places, tag_names
from tfner.layers.word_encoder import Tensors
from tfner.models.decoding import entity_edges
from tfner.models.network import Network
from tfner.resources import Resources

_SENTENCES_AT_ONCE = 64


class Serving(tf.Module):
    def __init__(self, network: Network, resources: Resources, rows: dict[str, int]) -> None:
        super().__init__()
        self._infer = network.infer
        self._labels = tf.constant(resources.config.labels)
        self._tags = tf.constant(tag_names(resources.config.labels))
        self.weights = [variable.value for variable in network.variables]
        self.values = tf.Variable(resources.table.values, trainable=False)
        self.scales = tf.Variable(resources.table.scales, trainable=False)
        self.rows = tf.lookup.StaticHashTable(
            tf.lookup.KeyValueTensorInitializer(list(rows), list(rows.values())), 0
        )

    def _tag(self, rows: tf.Tensor, classes: tf.Tensor, lengths: tf.Tensor) -> Tensors:
        distinct, words = tf.unique(tf.reshape(rows, [-1]))
        values = tf.cast(tf.gather(self.values, distinct), tf.float32)
        return self._infer(
            {
                "vectors": values * tf.gather(self.scales, distinct)[:, None],
                "rows": distinct,
                "words": tf.reshape(words, tf.shape(rows)),
                "classes": classes,
                "lengths": tf.cast(lengths, tf.int32),
            }
        )


class CharacterServing(Serving):
    def __init__(self, network: Network, resources: Resources) -> None:
        super().__init__(
            network, resources, character_rows(resources.table, resources.config.text_rules)
        )

    @tf.function(
        input_signature=[
            tf.TensorSpec([None, None], tf.string),
            tf.TensorSpec([None, None], tf.int32),
        ],
        autograph=False,
    )
    def serve(self, characters: tf.Tensor, word_separation: tf.Tensor) -> Tensors:
        present = tf.not_equal(characters, "")
        lengths = tf.math.count_nonzero(present, axis=1)
        outputs = self._tag(self.rows.lookup(characters), word_separation, lengths)
        tags = tf.where(present, tf.gather(self._tags, outputs["tags"]), "")
        return {"tags": tags, "scores": outputs["scores"]}


class TextServing(Serving):
    def __init__(self, network: Network, resources: Resources) -> None:
        rows = {word: row for row, word in enumerate(resources.table.words)}
        super().__init__(network, resources, rows)
        self._language: Any = resources.config.text_rules
        self._feature = resources.config.network.feature

    @tf.function(input_signature=[tf.TensorSpec([None], tf.string)], autograph=False)
    def serve(self, texts: tf.Tensor) -> Tensors:
        from tfner.export import graph_tokenizer as text  # only this class needs tensorflow-text

        # One more text, so that no tensor is ever empty. Its entities are dropped.
        count = tf.size(texts, tf.int64)
        texts = tf.strings.unicode_transcode(tf.concat([texts, ["."]], 0), "UTF-8", "UTF-8")
        tokens, begins = text.tokenize(texts, self._language.rules)
        distinct, places = tf.unique(tokens.words)
        words = text.normalize(distinct)
        keys = tf.strings.lower(words, "utf-8")
        rows = self.rows.lookup(keys)
        rows = tf.where(rows > 0, rows, self.rows.lookup(text.strip_accents(keys)))
        matches = [tf.strings.regex_full_match(words, p) for p in CLASS_PATTERNS[self._feature]]
        classes = tf.argmax(tf.cast(tf.stack(matches), tf.int32), 0, tf.int32)
        tags, scores = self._tag_sentences(tf.gather(tf.stack([rows, classes], 1), places), begins)

        firsts, lasts = entity_edges(tf.where(tokens.documents < count, tags, 0), begins)
        documents = tf.gather(tokens.documents, firsts)
        starts, ends = tf.gather(tokens.starts, firsts), tf.gather(tokens.ends, lasts)
        return {
            "document": documents,
            "start": text.code_points(texts, documents, starts),
            "end": text.code_points(texts, documents, ends),
            "text": text.substrings(texts, documents, starts, ends),
            "label": tf.gather(self._labels, label_places(tf.gather(tags, firsts))),
            "score": tf.gather(scores, firsts),
        }

    def _tag_sentences(self, features: tf.Tensor, begins: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        """A tag and a score for each token. A few sentences at a time keeps the padding small."""
        sentences = tf.RaggedTensor.from_row_starts(features, tf.where(begins)[:, 0])

        def tag_some(step: Any, tags: Any, scores: Any) -> Any:
            first = tf.cast(step, tf.int64) * _SENTENCES_AT_ONCE
            some = sentences[first : first + _SENTENCES_AT_ONCE]
            padded, lengths = some.to_tensor(), some.row_lengths()
            outputs = self._tag(padded[..., 0], padded[..., 1], lengths)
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
