"""A model's config, less the names of the files that it was trained on.

They may name a client or a case. The model's own config.json keeps them, for its owner.
"""

import re
from typing import Any

from msgspec.structs import replace

from tfner.storage.config import ModelConfig

FINE_TUNED = "Fine-tuned from an earlier model."
_AS_FORMATS_1_AND_2_SAY = re.compile(r"Fine-tuned on .*, from an earlier model\.", re.DOTALL)


def without_file_names(config: ModelConfig[Any]) -> ModelConfig[Any]:
    return replace(
        config,
        description=_AS_FORMATS_1_AND_2_SAY.sub(FINE_TUNED, config.description),
        sources=tuple(replace(own, name=f"source {n}") for n, own in enumerate(config.sources, 1)),
        results=tuple(
            replace(own, dataset="dev data") if own.split == "dev" else own
            for own in config.results
            if own.dataset != "training data"  # formats 1 and 2 may have held none of it out
        ),
        network=_without_folder_name(config.network),
        added_networks=tuple(map(_without_folder_name, config.added_networks)),
    )


def _without_folder_name(network: Any) -> Any:
    """An encoder from the Hub is named OWNER/NAME, and any other after its folder."""
    options = network.encoder.options
    if "/" in options.get("name", "/"):
        return network
    return replace(network, encoder=replace(network.encoder, options=options | {"name": "(local)"}))
