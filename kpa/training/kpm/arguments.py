"""The flags of run_kpm.py, beside those of `TrainingArguments`."""

import logging
import re
from dataclasses import dataclass

from kpa.data.mixing import TRAINING_SETS
from kpa.errors import KpaError
from kpa.runtime.hardware import PRECISIONS
from kpa.training.command_line import flag
from kpa.training.kpm.mixture import name_and_cap

logger = logging.getLogger(__name__)

TEST_TOPICS = 3  # in Cosenza's internal test split
MAX_LENGTH = 128


@dataclass
class ModelArguments:
    model_name_or_path: str = flag("default", "An encoder or a trained matcher: a Hub id, a folder or a shipped name.")
    model_revision: str | None = flag(None, "The Hub revision of that model.")
    architecture: str | None = flag(None, "By default bi, or a trained matcher's own.", choices=["bi", "cross"])
    pooling: str | None = flag(
        None,
        "cls, avg_last, avg_2ndlast or avg_sumlast4. By default cls for cross; for bi, the encoder's own or avg_last.",
    )
    use_topic: bool = flag(False, "cross: prepend the topic, negated for con. bi: remove the topic's direction.")
    sbert_fusion: str | None = flag(None, "cross: a sentence-transformers model whose embeddings are concatenated.")
    entailment_head: bool = flag(False, "cross: start from the classifier of an NLI model or of a reranker.")
    languages: list[str] = flag([], "The ISO 639-1 codes of the languages that it is trained for, for its config.")
    max_length: int | None = flag(None, f"Tokens to read. By default {MAX_LENGTH}, or a trained matcher's own.")
    lora_rank: int = flag(0, "Train a LoRA adapter of this rank in place of all weights.")
    init_adapter: str | None = flag(None, "Start that adapter from an earlier run's `adapter` folder.")
    frozen_layers: int = flag(0, "Leave the embeddings and this many of the lowest layers untrained.")
    encoder_dropout: float | None = flag(None, "In place of the encoder's own. 0 is much faster on a processor.")
    precision: str = flag("auto", "For evaluation; after training, int8 means fp32.", choices=list(PRECISIONS))

    def __post_init__(self) -> None:
        if self.sbert_fusion and self.architecture != "cross":
            raise KpaError("--sbert_fusion is for cross-encoders. Add --architecture cross, or leave it out.")
        if self.entailment_head and (self.architecture != "cross" or self.sbert_fusion):
            raise KpaError("--entailment_head needs --architecture cross, and no --sbert_fusion.")
        if self.init_adapter and not self.lora_rank:
            raise KpaError("--init_adapter needs the --lora_rank of that adapter.")
        if (self.max_length is not None and self.max_length < 8) or min(self.lora_rank, self.frozen_layers) < 0:
            raise KpaError("--max_length must be at least 8, and --lora_rank and --frozen_layers at least 0.")
        if not 0 <= (self.encoder_dropout or 0) <= 1:
            raise KpaError("--encoder_dropout must be between 0 and 1.")
        if names := [name for name in self.languages if not re.fullmatch("[a-z]{2,3}", name)]:
            raise KpaError(f"--languages takes ISO 639-1 codes, such as de for German, and not {names[0]!r}.")
        if self.entailment_head and self.pooling not in (None, "cls"):
            logger.warning("--pooling %s has no effect: --entailment_head reads the class token.", self.pooling)


@dataclass
class DataArguments:
    data_dir: str | None = flag(None, "A folder with ArgKP's files, or your own in that layout.")
    internal_test: bool = flag(False, f"Hold {TEST_TOPICS} training topics out, and report on them too.")
    folds: int = flag(0, "Cross-validate: deal the train and dev topics into this many folds.")
    fold: int = flag(0, "The fold that stands in for dev, from 0.")
    threshold_split: str = flag("dev", "The split that the thresholds are learned on.", choices=["dev", "train"])
    written_trees: bool = flag(False, "Also train on the model-written reviews, survey answers and arguments.")
    training_sets: list[str] = flag(
        [], f"Also train on any of {', '.join(TRAINING_SETS)}. NAME:N takes about N of its texts."
    )
    max_train_samples: int | None = flag(None, "Train on about this many of ArgKP's arguments, or of --data_dir's.")
    max_eval_samples: int | None = flag(None, "Evaluate on about this many arguments of each split.")

    def __post_init__(self) -> None:
        for entry in self.training_sets:
            name_and_cap(entry)
        if self.folds and not (self.folds >= 2 and 0 <= self.fold < self.folds):
            raise KpaError("--folds must be at least 2, and --fold from 0 to one less than that.")
        if self.fold and not self.folds:
            logger.warning("--fold has no effect without --folds: this run uses the usual dev split.")


@dataclass
class LossArguments:
    """Without these, a cross-encoder trains on the cross entropy of all labelled pairs, as in the paper."""

    undecided_target: float | None = flag(None, "bi: a soft target for undecided pairs, else left out.")
    contrastive_weight: float = flag(0.0, "bi: the weight of the losses that rank a match above the alternatives.")
    topic_dropout: float = flag(0.5, "bi, and mined pairs: the share without the topic, so that it stays optional.")
    teacher: str | None = flag(None, "A matcher whose scores are mixed into the targets.")
    teacher_weight: float = flag(0.5, "The teacher's share in the target of a labelled pair.")
    miner: str | None = flag(None, "cross: train on the pairs that this bi-encoder ranks high, in place of all.")
    mined_pairs: float = flag(3.0, "cross: how many pairs --miner picks for each text.")
    quoted_key_points: bool = flag(False, "cross: also pair the texts with wordings cut out of them, for --teacher.")

    def __post_init__(self) -> None:
        for name in ("undecided_target", "topic_dropout", "teacher_weight"):
            if not 0 <= (getattr(self, name) or 0) <= 1:
                raise KpaError(f"--{name} must be between 0 and 1.")
        if not self.mined_pairs > 0:
            raise KpaError("--mined_pairs must be above 0.")
        if self.quoted_key_points and not (self.teacher and self.miner):
            raise KpaError("--quoted_key_points is for cross-encoders, and needs a --miner and a --teacher.")


OWN_ARGUMENTS = (ModelArguments, DataArguments, LossArguments)
