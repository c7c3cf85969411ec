"""The flags of run_kph.py, besides those of `TrainingArguments`."""

from dataclasses import dataclass
from pathlib import Path

from kpa.errors import KpaError
from kpa.hierarchy.builders import BUILDERS, find_builder
from kpa.hierarchy.scorers.config import ScorerConfig
from kpa.hierarchy.scorers.inclusion import INCLUSION_SCORERS
from kpa.runtime.hardware import PRECISIONS
from kpa.training.command_line import flag

PAPER_NLI_MODEL = "FacebookAI/roberta-large-mnli"
LABELLERS = (*INCLUSION_SCORERS, "nli")


@dataclass
class HierarchyArguments:
    """What to score, with what, and how to build. Several scorers and columns give their mean."""

    scorer: list[str] = flag(
        [],
        f"default, multilingual, nli, kpa-match, {', '.join(INCLUSION_SCORERS)}, or the folder or Hub id of a trained "
        "scorer or an NLI model.",
    )
    scorer_revision: str | None = flag(None, "The branch, tag or commit of the scorer that is on the Hub.")
    scores_file: str | None = flag(None, "A CSV file with topic, specific_idx, general_idx and scores.")
    score_column: list[str] = flag([], "The columns of --scores_file to use.")
    builder: list[str] = flag(["tncf"], f"Any of {', '.join(BUILDERS)}. The first writes the hierarchies.")
    threshold: float | None = flag(None, "In place of the scorer's own. --do_train stores it with the model.")
    data_dir: str | None = flag(None, "The folder with ThinkP.jsonl, or your own gold in a file of that name.")
    key_points_file: str | None = flag(None, "Arrange these key points, instead of evaluating on ThinkP.")
    sentences_file: str | None = flag(None, "The sentences behind --key_points_file, as evidence.")
    matcher: str = flag("default", "The matcher for kpa-match, inclusion scorers, weak labels and --labelled_trees.")
    precision: str = flag("auto", "The precision of scoring.", choices=PRECISIONS)

    def __post_init__(self) -> None:
        for builder in self.builder:
            find_builder(builder)
        if bool(self.scores_file) != bool(self.score_column):
            raise KpaError("--scores_file and --score_column go together. Give both.")
        if self.threshold is not None and not 0 <= self.threshold <= 1:
            raise KpaError(f"--threshold must be from 0 to 1, not {self.threshold}.")
        inclusion = [name for name in self.scorer if name in INCLUSION_SCORERS]
        if inclusion and not (self.key_points_file and self.sentences_file):
            raise KpaError(
                f"{inclusion[0]} needs --key_points_file and --sentences_file. ThinkP has no sentences: "
                "there, read the authors' scores with --scores_file and --score_column."
            )


@dataclass
class ScorerArguments:
    """The scorer that --do_train makes, and its training data."""

    model_name_or_path: str = flag(PAPER_NLI_MODEL, "The NLI model to fine-tune.")
    model_revision: str | None = flag(None, "Its branch, tag or commit on the Hub.")
    lora_rank: int = flag(0, "Train a LoRA adapter of this rank. 0 trains all weights.")
    init_adapter: str | None = flag(None, "Start that adapter from an earlier run's `adapter` folder.")
    encoder_dropout: float | None = flag(None, "In place of the model's own dropout. 0 is faster on a processor.")
    max_length: int = flag(ScorerConfig.max_length, "The most tokens that are read of a pair.")
    similarity_model: str | None = flag(None, "A shipped bi-encoder, or any mean-pooled one, whose cosine counts.")
    similarity_revision: str | None = flag(None, "Its branch, tag or commit. The scorer stores the commit.")
    neighbours: int = flag(ScorerConfig.neighbours, "With it, how many key points each is read against.")
    written_trees: bool = flag(False, "Train on the model-written trees, and calibrate on held-out ones.")
    written_opposites: bool = flag(False, "Also train on the model-written opposite wishes.")
    themed_trees: bool = flag(False, "Also train on the model-written trees with themes.")
    labelled_trees: bool = flag(False, "Train on the model-labelled real key points, and calibrate on those instead.")
    corpora_dir: str | None = flag(None, "A folder of comment files, to summarise for weak labels.")
    argkp_corpora: bool = flag(False, "Also summarise ArgKP's train arguments, each topic and stance apart.")
    weak_labels: str = flag("bininc", "What labels the pairs; nli is the paper's control.", choices=LABELLERS)
    negatives_per_positive: int = flag(5, "How many weakly labelled negatives to keep for each positive.")

    def corpus_files(self) -> list[Path]:
        found = Path(self.corpora_dir).glob("[!.]*") if self.corpora_dir else []
        return sorted(file for file in found if file.is_file())

    @property
    def uses_matcher(self) -> bool:
        return bool(self.corpora_dir or self.argkp_corpora or self.labelled_trees or self.themed_trees)

    def check(self) -> None:
        """Refuse what could not be trained."""
        if not (self.corpora_dir or self.argkp_corpora or self.written_trees or self.labelled_trees):
            raise KpaError(
                "--do_train needs data. Add --corpora_dir, --argkp_corpora, --written_trees or --labelled_trees."
            )
        if self.similarity_model and not (self.written_trees or self.labelled_trees):
            raise KpaError("--similarity_model is weighed on held-out trees. Add --written_trees or --labelled_trees.")
        if self.init_adapter and not self.lora_rank:
            raise KpaError("--init_adapter needs the --lora_rank of that adapter.")
        if not 0 <= (self.encoder_dropout or 0) <= 1:
            raise KpaError("--encoder_dropout must be between 0 and 1.")
        for name, least in ("lora_rank", 0), ("max_length", 8), ("neighbours", 1), ("negatives_per_positive", 1):
            if getattr(self, name) < least:
                raise KpaError(f"--{name} must be at least {least}.")
