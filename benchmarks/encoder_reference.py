"""Compares tfner's BERT with an ONNX copy of the same model that Transformers exported.

python -m benchmarks.encoder_reference
"""

from pathlib import Path

import huggingface_hub
import numpy as np
from tokenizers import Tokenizer

from tfner.architectures.twinet.network import Twinet
from tfner.arrays import Array
from tfner.encoders import start_encoder
from tfner.encoders.bert.conversion import PIECE_TABLE, Tensors
from tfner.encoders.pretrained import Pretrained
from tfner.languages import get_language
from tfner.onnx_backend import onnx_run

MODEL, REFERENCE = "sentence-transformers/all-MiniLM-L6-v2", "Xenova/all-MiniLM-L6-v2"


def reference_states(model: Pretrained, sentences: list[list[str]]) -> Array:
    """The last state of each token's first piece, from one sentence at a time."""
    tokenizer = Tokenizer.from_file(model.files("tokenizer.json")[0])
    tokenizer.padding = None
    encode = tokenizer.compile().encode
    path = huggingface_hub.hf_hub_download(REFERENCE, "onnx/model.onnx")
    run, states = onnx_run(Path(path).read_bytes()), []
    for tokens in sentences:
        ids = np.array([encode(" ".join(tokens)).ids])
        inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        firsts = [len(encode(" ".join(tokens[:n]))) - 1 for n in range(len(tokens))]
        states.append(run(inputs)["last_hidden_state"][0, firsts])
    return np.concatenate(states)


def main() -> None:
    model, english = Pretrained(MODEL), get_language("en")
    preprocessor, encoder, weights = start_encoder(model, 0, english)
    network = Twinet(["NAME"], preprocessor.size, encoder=encoder)
    network.build()
    network.assign_encoder(weights)
    sentences = [list(map(english.spelling, tokens)) for tokens in english.sample_tokens()]
    expected = reference_states(model, sentences)
    arrays = preprocessor(sentences, english.features[0]).arrays
    tensors = Tensors(model)
    exact = tensors.read(PIECE_TABLE, *tensors.shape(PIECE_TABLE))[arrays["piece_ids"]]
    print(f"{len(expected)} tokens, whose states have a spread of {expected.std():.2f}")
    for name, vectors in (("float32", exact), ("int8", arrays["piece_vectors"])):
        errors = np.abs(network.word_encoder(arrays | {"piece_vectors": vectors}) - expected)
        print(f"{name} piece vectors: largest error {errors.max():.1e}, mean {errors.mean():.1e}")


if __name__ == "__main__":
    main()
