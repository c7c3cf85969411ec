"""The configs of the two matchers. Each nests its encoder's config and stores its own thresholds."""

from typing import Any, ClassVar

from transformers import AutoConfig, PreTrainedConfig
from transformers.configuration_utils import SubConfigSpec

from kpa.matching.names import BI_ENCODER, CROSS_ENCODER
from kpa.runtime.loading import check_format_version


class MatcherConfig(PreTrainedConfig):
    sub_configs_defaults: ClassVar = {"encoder_config": SubConfigSpec(config_class=AutoConfig, model_type="bert")}

    encoder_config: PreTrainedConfig | dict | None = None
    format_version: int = 1  # the oldest format that can hold this model
    pooling: str = "avg_last"
    use_topic: bool = False
    max_length: int = 128
    languages: list | None = None  # ISO 639-1 codes of those that it was trained for; None where that is not known
    thresholds: dict | None = None  # loose, normal and strict; None until calibrated

    def __post_init__(self, **kwargs: Any) -> None:
        check_format_version(self.format_version, "This model")
        super().__post_init__(**kwargs)

    def to_dict(self) -> dict[str, Any]:
        """Without the folder that the encoder was loaded from, which means nothing on another machine."""
        stored = super().to_dict()
        (stored.get("encoder_config") or {}).pop("_name_or_path", None)
        return stored


class BiEncoderConfig(MatcherConfig):
    """The score is `sigmoid(scale * (cosine - centre))`.

    With `use_topic`, a given topic's direction is taken out of both embeddings. That lowers all cosines,
    so `topic_centre` then stands for `centre`.

    Without a topic, `open_bias` is added to the logit. One training pair in five is a match, but in an open
    survey with dozens of key points at most one in ten is, and Bayes' rule lowers the odds to suit.
    """

    model_type = BI_ENCODER

    scale: float = 12.0
    centre: float = 0.6
    topic_centre: float = 0.45
    open_bias: float = -0.8


class CrossEncoderConfig(MatcherConfig):
    """`sbert_fusion` names the model whose embeddings, `fusion_size` wide, join the pooled output.
    With `fusion_as_encoded` they are those of its `encode`: after its prompt, and cut to its `truncate_dim`.

    With a `head_activation`, a hidden layer follows the pooling, as in a model trained for entailment.
    `narrow_positions` says that a DeBERTa encoder keeps only its near relative positions.
    With `key_point_first` it reads the key point before the sentence, as a reranker reads its query.
    """

    model_type = CROSS_ENCODER

    dropout: float = 0.1
    sbert_fusion: str | None = None
    fusion_size: int = 0
    fusion_as_encoded: bool = False
    head_activation: str | None = None
    narrow_positions: bool = False
    key_point_first: bool = False
