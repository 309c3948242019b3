"""Random encoders as Transformers saves them, and BERT in plain numpy to check ours against."""

import json
import string

import numpy as np
from helpers import write
from safetensors.numpy import save_file
from scipy.special import erf, softmax

SIZE, HEADS, INNER, LAYERS, POSITIONS = 16, 2, 24, 2, 26
LETTERS = string.ascii_lowercase + string.digits
PIECES = [
    *"[PAD] [UNK] [CLS] [SEP] cooked again for the guests ben cho . [ ] 北 京 他 去 了".split(),
    *LETTERS,
    *(f"##{letter}" for letter in LETTERS),
]
# For each part of a block: its names in BERT and in DistilBERT, and the shape of its weight.
PARTS = {
    "query": ("attention.self.query", "attention.q_lin", (SIZE, SIZE)),
    "key": ("attention.self.key", "attention.k_lin", (SIZE, SIZE)),
    "value": ("attention.self.value", "attention.v_lin", (SIZE, SIZE)),
    "mix": ("attention.output.dense", "attention.out_lin", (SIZE, SIZE)),
    "norm": ("attention.output.LayerNorm", "sa_layer_norm", (SIZE,)),
    "inner": ("intermediate.dense", "ffn.lin1", (INNER, SIZE)),
    "outer": ("output.dense", "ffn.lin2", (SIZE, INNER)),
    "last_norm": ("output.LayerNorm", "output_layer_norm", (SIZE,)),
}


class TinyEncoder:
    def __init__(self, folder, kind="bert", dtype=np.float32, **config):
        self.folder, self.kind, rng = folder, kind, np.random.default_rng(0)
        is_distilled = kind == "distilbert"

        def random(*shape):
            return rng.normal(0, 0.25, shape).astype(dtype).astype(np.float32)

        # Rows that int8 holds exactly.
        self.pieces = rng.integers(-127, 128, (len(PIECES), SIZE)) / 128
        self.pieces[:, 0] = 127 / 128
        self.positions, self.segments = random(POSITIONS, SIZE), random(2, SIZE)
        self.norm = np.round(1 + random(SIZE), 0), random(SIZE)
        tensors = {
            "embeddings.word_embeddings.weight": self.pieces,
            "embeddings.position_embeddings.weight": self.positions,
            "embeddings.LayerNorm.gamma": self.norm[0],
            "embeddings.LayerNorm.beta": self.norm[1],
        }
        if not is_distilled:
            tensors["embeddings.token_type_embeddings.weight"] = self.segments
        self.blocks = [{} for _ in range(LAYERS)]
        for number, block in enumerate(self.blocks):
            for part, (*names, shape) in PARTS.items():
                weight = random(*shape) if shape[1:] else 1 + rng.integers(-2, 3, shape) / 8
                block[part] = weight, random(shape[0])
                stack = "transformer" if is_distilled else "encoder"
                name = f"{stack}.layer.{number}.{names[is_distilled]}"
                tensors[f"{name}.weight"], tensors[f"{name}.bias"] = block[part]

        keys = "hidden_size num_attention_heads intermediate_size num_hidden_layers".split()
        keys = ["dim", "n_heads", "hidden_dim", "n_layers"] if is_distilled else keys
        sizes = dict(zip(keys, (SIZE, HEADS, INNER, LAYERS), strict=True))
        config = {"model_type": kind, "max_position_embeddings": POSITIONS} | sizes | config
        write(folder / "config.json", json.dumps(config))
        write(folder / "vocab.txt", "\r\n".join([*PIECES, ""]))
        prefix = kind.removeprefix("xlm-")
        tensors = {f"{prefix}.{name}": values.astype(dtype) for name, values in tensors.items()}
        save_file(tensors, folder / "model.safetensors")

    def states(self, pieces, layers=LAYERS):
        """Of these pieces, read alone."""

        def norm(x, weight, bias):
            return (x - x.mean(1, keepdims=True)) / x.std(1, keepdims=True) * weight + bias

        def dense(x, part):
            return x @ block[part][0].T + block[part][1]

        ids = [PIECES.index(piece) for piece in ["[CLS]", *pieces, "[SEP]"]]
        x = self.pieces[ids] + self.positions[2 * ("roberta" in self.kind) :][: len(ids)]
        x = norm(x + self.segments[0] * (self.kind != "distilbert"), *self.norm)
        for block in self.blocks[:layers]:
            roles = (np.split(dense(x, role), HEADS, 1) for role in ("query", "key", "value"))
            heads = [
                softmax(q @ k.T / (SIZE / HEADS) ** 0.5, 1) @ v
                for q, k, v in zip(*roles, strict=True)
            ]
            x = norm(x + dense(np.hstack(heads), "mix"), *block["norm"])
            inner = dense(x, "inner")
            x = norm(x + dense(inner * (1 + erf(inner / 2**0.5)) / 2, "outer"), *block["last_norm"])
        return x[1:-1]
