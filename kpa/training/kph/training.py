"""The training step of run_kph.py."""

import copy
import logging
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from transformers import set_seed

from kpa.data.sources import contents_hash
from kpa.data.written_trees import read_written_trees
from kpa.hierarchy.scorers.config import ScorerConfig
from kpa.hierarchy.scorers.networks import Classifier, load_classifier, similarity_network
from kpa.hierarchy.scorers.nli import NliScorer
from kpa.matching.loading import load_model
from kpa.matching.matcher import Matcher
from kpa.matching.names import BI_ENCODERS
from kpa.runtime.adapters import add_adapter, save_adapter, set_dropout
from kpa.runtime.deberta import narrow_positions
from kpa.runtime.engines import Engine
from kpa.runtime.folders import make_weights_readable
from kpa.runtime.hardware import resolve_precision
from kpa.runtime.loading import pinned_revision
from kpa.runtime.torch_engine import TorchEngine
from kpa.training.command_line import RunArguments, warn_of_idle_flags
from kpa.training.fine_tuning import find_start, fine_tune
from kpa.training.kph.arguments import HierarchyArguments, ScorerArguments
from kpa.training.kph.calibration import calibrate
from kpa.training.kph.counts import labelled_lists, labelled_repeats, with_parents, with_repeats
from kpa.training.kph.labelled_pairs import labelled_pairs
from kpa.training.kph.trainer import EntailmentTrainer
from kpa.training.kph.weak_labels import weak_pairs
from kpa.training.kph.written_pairs import side_trees, split_subjects, written_pairs
from kpa.training.output_folder import ADAPTER_FOLDER, is_output_folder, let_any_process_save
from kpa.training.pushing import Ready
from kpa.training.real_texts import tidy_trees

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Trained:
    """`classifier` has any adapter merged in; `adapter` is the unmerged model, which `arguments` made.

    There is none where the run replaces the model that it would be added to.
    """

    scorer: NliScorer
    classifier: Classifier
    adapter: Any
    arguments: ScorerArguments
    metrics: dict[str, float]

    def save(self, folder: Path) -> None:
        """Write a folder that `load_text_scorer` reads, and the adapter as another inside it."""
        self.classifier.model.save_pretrained(folder)
        self.classifier.tokenizer.save_pretrained(folder)
        self.scorer.config.write(folder)
        make_weights_readable(folder)
        if self.adapter is not None:
            base = self.arguments.model_name_or_path, self.arguments.model_revision
            save_adapter(self.adapter, folder / ADAPTER_FOLDER, *base)
            self.scorer.config.write(folder / ADAPTER_FOLDER)


def train(model: ScorerArguments, task: HierarchyArguments, args: RunArguments, ready: Ready) -> Trained:
    """Fine-tune the NLI model, then calibrate it if there are held-out trees to do that on."""
    set_seed(args.seed)
    _warn_of_idle_flags(model)
    if task.precision == "int8":
        logger.warning("A scorer that was just trained is not scored in int8. For that, evaluate it in another run.")
    precision = resolve_precision(task.precision.replace("int8", "auto"), shared=True)
    classifier = load_classifier(model.model_name_or_path, model.model_revision)
    config, similarity = _untrained_parts(model)
    subjects, held_out = split_subjects(read_written_trees() if model.written_trees else [])
    trees, matcher = [tree for subject in held_out for tree in side_trees(subject)], None
    corpora = contents_hash(model.corpus_files())
    identity = asdict(model) | {"matcher": task.matcher, "the checksum of corpora_dir": corpora}
    start = find_start(args, identity, [ScorerArguments, HierarchyArguments])
    pairs = written_pairs(subjects, args.seed)
    if model.corpora_dir or model.argkp_corpora:
        pairs += weak_pairs(model, task, args.seed)
    if model.written_opposites:
        pairs += written_pairs(read_written_trees("wishes"), args.seed)
    if model.labelled_trees:
        (seen, trees), matcher = tidy_trees(), Matcher.from_pretrained(task.matcher)
        pairs += labelled_pairs(seen, matcher, args.seed)
    if model.themed_trees:
        themed = [tree for subject in read_written_trees("themed") for tree in side_trees(subject, has_themes=True)]
        pairs += labelled_pairs(themed, matcher or Matcher.from_pretrained(task.matcher), args.seed)
    repeats, parents = (list(labelled_repeats()), list(labelled_lists())) if model.labelled_trees else ([], [])
    network = _trainable(classifier.model, model)
    ready()

    tuned, metrics = fine_tune(EntailmentTrainer(classifier, pairs, model.max_length, model=network, args=args), start)
    metrics |= {"train_pairs": len(pairs), "train_positives": sum(pair.supports for pair in pairs)}
    adapter = tuned if model.lora_rank and not is_output_folder(args, model.model_name_or_path) else None
    classifier = replace(classifier, model=copy.deepcopy(tuned).merge_and_unload() if model.lora_rank else tuned)
    entailment = TorchEngine(classifier.network(model.max_length), precision, shared=True)
    scorer = NliScorer(config, entailment, similarity)
    if trees:
        config, measures = calibrate(scorer, trees, matcher)
        scorer, metrics = replace(scorer, config=config), metrics | measures
    if model.labelled_trees:
        scorer, of_repeats = with_repeats(scorer, repeats)
        scorer, of_parents = with_parents(scorer, parents)
        metrics |= of_repeats | of_parents
    if task.threshold is not None:
        scorer = replace(scorer, config=replace(scorer.config, threshold=task.threshold))
    return Trained(scorer, classifier, adapter, model, metrics)


def _warn_of_idle_flags(model: ScorerArguments) -> None:
    has_corpora = model.corpora_dir or model.argkp_corpora
    needs = [
        ("similarity_revision", "similarity_model", model.similarity_model),
        ("neighbours", "similarity_model", model.similarity_model),
        ("weak_labels", "corpora_dir or --argkp_corpora", has_corpora),
        ("negatives_per_positive", "corpora_dir or --argkp_corpora", has_corpora),
    ]
    warn_of_idle_flags(model, needs)


def _untrained_parts(model: ScorerArguments) -> tuple[ScorerConfig, Engine | None]:
    """The config before calibration, and the similarity encoder at the commit that it names."""
    config = ScorerConfig(max_length=model.max_length, neighbours=model.neighbours)
    if not (name := model.similarity_model):
        return config, None
    if name in BI_ENCODERS:
        return replace(config, similarity_model=name), load_model(name, model.similarity_revision, "fp32").engine
    revision = pinned_revision(name, model.similarity_revision)
    similarity = TorchEngine(similarity_network(name, revision, model.max_length), "fp32")
    return replace(config, similarity_model=name, similarity_revision=revision), similarity


def _trainable(network: Any, model: ScorerArguments) -> Any:
    narrow_positions(network)
    let_any_process_save(network)
    if model.encoder_dropout is not None:
        set_dropout(network, model.encoder_dropout)
    return add_adapter(network, model.lora_rank, ["classifier"], model.init_adapter) if model.lora_rank else network
