"""An architecture that tfner has never heard of: this module is its folder."""

import keras
import onnxruntime
import tensorflow as tf
import toy
from helpers import named

import tfner
from tfner.architectures import ARCHITECTURES, Architecture
from tfner.features.tags import tag_names
from tfner.networks.trainable import TrainableNetwork, cross_entropy
from tfner.settings import EncoderConfig, SequenceSettings


class WordwiseConfig(SequenceSettings, frozen=True, kw_only=True):
    labels: tuple[str, ...]
    vector_size: int
    encoder: EncoderConfig = EncoderConfig()


class Wordwise(TrainableNetwork[WordwiseConfig]):
    def __init__(self, **options):
        super().__init__(WordwiseConfig, options)
        self.hidden = keras.layers.Dense(self.settings.units, "tanh", name="hidden")
        tags = tag_names(self.settings.labels)
        self.projection = keras.layers.Dense(len(tags), name="projection")

    def call(self, inputs, training=False):
        vectors = self.word_encoder(inputs, training=training)
        return tf.gather(self.projection(self.hidden(vectors)), inputs["words"])

    def infer(self, inputs):
        chances = tf.nn.softmax(self(inputs))
        return {"tags": tf.argmax(chances, -1, tf.int32), "scores": tf.reduce_max(chances, -1)}

    def loss_sum(self, targets, outputs):
        return cross_entropy(targets["targets"], outputs)


ARCHITECTURE = Architecture(
    name="wordwise",
    summary="a perceptron that tags each word",
    settings=SequenceSettings,
    config=WordwiseConfig,
    network=f"{__name__}:Wordwise",
)


def test_one_line_lets_it_train_tag_and_export(cli, tmp_path, monkeypatch):
    monkeypatch.setitem(ARCHITECTURES, "wordwise", f"{__name__}:ARCHITECTURE")
    model = tmp_path / "model"
    cli(
        "train",
        toy.write_recipe(tmp_path, "wordwise", epochs=20, learning_rate=0.1),
        "--output",
        model,
    )
    assert named(tfner.load(model)(toy.SENTENCE)) == toy.ENTITIES
    assert ARCHITECTURE.summary in (model / "README.md").read_text("utf-8")
    cli("export", model, tmp_path / "onnx")
    session = onnxruntime.InferenceSession(tmp_path / "onnx" / "tokens-to-tags.onnx")
    ((tags,), _) = session.run(None, {"tokens": [["Ben", "Cho", "cooked", "ramen"]]})
    assert list(tags) == ["B-COOK", "I-COOK", "O", "B-DISH"]
