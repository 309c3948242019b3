"""The Keras task: a model's preprocessor, networks and loss in one object. See docs/keras.md."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Self

import keras
import numpy as np
import tensorflow as tf
from msgspec import structs

from tfner.arrays import Array, Arrays
from tfner.corpus.sentence import Sentence
from tfner.errors import TfnerError
from tfner.export.model_folder import write_keras_model
from tfner.export.onnx_folder import write_graphs
from tfner.features.tags import label_places
from tfner.labels import is_standard
from tfner.networks.decoding import entity_edges
from tfner.networks.layers.word_encoder import Tensors
from tfner.networks.loading import keras_run, load_networks
from tfner.networks.network import token_mask
from tfner.resources import Resources
from tfner.storage.saving import claim_output
from tfner.storage.zoo import resolve
from tfner.text.spans import Span, to_tokens
from tfner.train.data.examples import Example, split_examples
from tfner.train.loop.objectives import entity_objective

Labelled = tuple[str, Iterable[tuple[int, int, str]]]
_PLACES = tf.TensorSpec([None, 3], tf.int32)  # each token's text, start and end


class EntityTagger(keras.Model):
    """Made by `from_preset`. It brings its own loss, so `compile` needs only an optimizer."""

    def __init__(self, resources: Resources, tagger: Any, companions: dict[str, Any]) -> None:
        super().__init__()
        self.network = tagger
        self.companions = companions
        self.supports_jit = False  # every batch has its own shape
        self._resources = resources
        for companion in companions.values():
            companion.trainable = False
        runs = {stem: keras_run(network) for stem, network in self._networks().items()}
        self._objective = entity_objective(resources, runs)
        self._objective.predictor.check_reads_text()
        self._model = tagger.behind(companions)
        self.built = True

    @classmethod
    def from_preset(cls, name: str | os.PathLike[str], labels: Sequence[str] | None = None) -> Self:
        """Opens whatever `tfner.load` does. `labels` take the place of the model's own."""
        folder = resolve(name)
        resources = Resources.read(folder).unshared().with_config(results=())
        config = resources.config
        if config.added_networks:
            raise TfnerError(
                f"{name} was made with --keep-labels, so only tfner train --from can train it"
            )
        networks = load_networks(folder, config)
        tagger = networks.pop("tagger")
        if labels is not None:
            if isinstance(labels, str) or not labels or len(set(labels)) < len(labels):
                raise TfnerError("labels must be a list of different names")
            old, settings = tagger, structs.replace(config.network, labels=tuple(labels))
            tagger = old.from_settings(settings)
            tagger.inherit(old, {label: label for label in labels})
            # Nothing is known yet of what the labels mark.
            stand_ins = config.stand_ins and all(map(is_standard, labels))
            resources = resources.with_config(
                labels=settings.labels, network=settings, stand_ins=stand_ins
            )
        return cls(resources, tagger, networks)

    @property
    def labels(self) -> tuple[str, ...]:
        return self._resources.config.labels

    def dataset(self, examples: Iterable[str | Labelled], batch_size: int = 16) -> tf.data.Dataset:
        """Batches of sentences, in order. An example is a text, or a text and its spans.

        A span is `(start, end, label)`, in characters.
        """
        if isinstance(examples, str) or batch_size < 1:
            raise TfnerError("dataset takes a list of examples, and a batch_size above 0")
        sentences = list(self._sentences(examples))
        if not sentences:
            raise TfnerError("The examples hold no text")
        self._objective.prepare(example for example, _ in sentences)
        inputs = {spec.name: spec for spec in self._model.input_specs()} | {"places": _PLACES}
        targets = self._objective.target_specs()
        firsts = range(0, len(sentences), batch_size)

        def batches() -> Iterator[tuple[Arrays, Arrays]]:
            for first in firsts:
                arrays = self._encode(sentences[first : first + batch_size])
                yield {n: arrays[n] for n in inputs}, {n: arrays[n] for n in targets}

        dataset = tf.data.Dataset.from_generator(batches, output_signature=(inputs, targets))
        return dataset.apply(tf.data.experimental.assert_cardinality(len(firsts)))

    def _sentences(self, examples: Iterable[str | Labelled]) -> Iterator[tuple[Example, Array]]:
        """Each with its rows of `places`."""
        language = self._resources.config.text_rules
        for number, example in enumerate(examples):
            text, marked = (example, ()) if isinstance(example, str) else example
            spans = sorted(Span(*span) for span in marked)
            for before, span in zip([Span(0, 0, ""), *spans], spans, strict=False):
                if span.label not in self.labels:
                    raise TfnerError(
                        f"Example {number} has the label {span.label!r}, which the model lacks. "
                        "Name all your labels in from_preset(name, labels=[...])"
                    )
                if not before.end <= span.start < span.end <= len(text):
                    raise TfnerError(
                        f"In example {number}, {tuple(span)} overlaps a span or leaves the text"
                    )
            pieces = list(language.read(text))
            offsets = [token for piece in pieces for token in piece.offsets]
            places = np.array([(number, *token) for token in offsets], np.int32)
            for own in split_examples(Sentence(text, spans), pieces, to_tokens(spans, offsets)):
                yield own, places[: len(own.tokens)]
                places = places[len(own.tokens) :]

    def _encode(self, sentences: Sequence[tuple[Example, Array]]) -> Arrays:
        examples, places = zip(*sentences, strict=True)
        words = self._objective.preprocess([example.tokens for example in examples])
        return self._objective.encode(examples, words) | {"places": np.concatenate(places)}

    def call(self, inputs: Tensors, training: bool = False) -> Any:
        return self._model(inputs, training=training)

    def compute_loss(
        self,
        x: Any = None,
        y: Any = None,
        y_pred: Any = None,
        sample_weight: Any = None,
        training: bool = True,
    ) -> tf.Tensor:
        """The mean for each token."""
        return self.network.loss_sum(y, y_pred) / tf.cast(tf.reduce_sum(x["lengths"]), tf.float32)

    def predict_step(self, data: Any) -> Tensors:
        """One row for each entity, so that `predict` can join the batches."""
        inputs = keras.utils.unpack_x_y_sample_weight(data)[0]
        outputs = self.network.token_tags(inputs, self._model.infer(inputs))
        tags, scores = (tf.boolean_mask(outputs[n], token_mask(inputs)) for n in ("tags", "scores"))
        positions = tf.ragged.range(inputs["lengths"]).flat_values
        firsts, lasts = entity_edges(tags, tf.equal(positions, 0))
        return {
            "document": tf.gather(inputs["places"][:, 0], firsts),
            "start": tf.gather(inputs["places"][:, 1], firsts),
            "end": tf.gather(inputs["places"][:, 2], lasts),
            "label": label_places(tf.gather(tags, firsts)),
            "score": tf.gather(scores, firsts),
        }

    def _networks(self) -> dict[str, Any]:
        return {"tagger": self.network, **self.companions}

    def save_to_preset(self, folder: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        """Writes a model folder, which `tfner.load` opens."""
        networks = self._networks()
        resources = self._resources.with_config(description="Trained in Keras, from another model.")
        with claim_output(Path(folder)) as output:
            output.check(overwrite=overwrite)
            with output.drafting() as draft:
                write_keras_model(draft, resources, networks, output.path.name)
                write_graphs(draft, resources, networks)
