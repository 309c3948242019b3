"""What a model's config records of its encoder."""

from typing import Annotated, Self

from msgspec import Meta

from tfner.settings import NetworkConfig
from tfner.validation import Count, Positive, Record, Size, parse


class BertOptions(Record, frozen=True, kw_only=True):
    name: str  # of the pretrained model
    layers: Size
    heads: Size
    inner_size: Size
    epsilon: Positive
    window: Annotated[int, Meta(ge=4)]  # pieces read at once, with the two that frame them
    start_piece: Count
    end_piece: Count
    is_uncased: bool

    @classmethod
    def of(cls, config: NetworkConfig) -> Self:
        return parse(cls, config.encoder.options)
