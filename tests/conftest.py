"""Tiny random models and toy data, made on the spot, and the real data where it can be reached."""

import csv
import gc
import logging
import os
import shutil
import string
from functools import cache
from pathlib import Path

import pytest

from tests.remembering import remember_int8_models

TOPICS = {
    "train": [
        "We should ban cars",
        "Homework is useful",
        "We should tax sugar",
        "Free buses",
        "We should plant trees",
    ],
    "dev": ["We should close zoos"],
    "test": ["We should build trams"],
}
REASONS = ["it costs money", "it is safe", "it saves time"]
OPENINGS = ["", "I think ", "clearly ", "as we all know by now, "]
# Workers take files in this order, and then the rest. With only quick ones left, they finish together.
SLOW_FOLDERS = ["training", "pipeline", "released", "hub", "matching", "review", "cli", "report", "hierarchy"]


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """The modules of torch and transformers are a million objects, which each full collection would visit."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()


def pytest_collection_modifyitems(items):
    ranks = {name: rank for rank, name in enumerate(SLOW_FOLDERS)}
    items.sort(key=lambda item: ranks.get(item.path.parent.name, len(ranks)))


@pytest.fixture(scope="session", autouse=True)
def _int8_models_are_remembered():
    with pytest.MonkeyPatch.context() as patch:
        remember_int8_models(patch)
        yield


@pytest.fixture(autouse=True)
def _no_handler_outlives_its_stream():
    yield
    logging.getLogger("kpa").handlers.clear()


@pytest.fixture(scope="session")
def data_dir():
    """The folder of a real data set, by name."""

    def find(name):
        from kpa.data.loading import DATASETS, data_script
        from kpa.errors import KpaError

        if name in DATASETS and "KPA_DATA_DIR" not in os.environ:
            try:
                return data_script(name).SOURCE.folder()
            except KpaError as error:
                pytest.skip(f"{name} can't be reached: {error}")
        folder = Path(os.environ.get("KPA_DATA_DIR", "data"), name)
        if not folder.is_dir():
            pytest.skip(f"set KPA_DATA_DIR to a folder that holds {name}")
        return folder

    return find


@pytest.fixture(scope="session")
def tiny_backbone(tmp_path_factory):
    """The folder of a random bert, roberta, albert or xlnet, with a tokenizer of letters."""

    @cache
    def make(kind="bert", layers=4):
        import torch
        from transformers import AutoConfig, AutoModel

        tokenizer = _letter_tokenizer(kind)
        sizes = {
            "hidden_size": 32,
            "num_hidden_layers": layers,
            "num_attention_heads": 2,
            "intermediate_size": 64,
        }
        if kind == "xlnet":
            sizes = {"d_model": 32, "n_layer": layers, "n_head": 2, "d_head": 16, "d_inner": 64}
        torch.manual_seed(0)
        config = AutoConfig.for_model(kind, vocab_size=len(tokenizer), pad_token_id=0, initializer_range=0.2, **sizes)
        folder = tmp_path_factory.mktemp(kind)
        AutoModel.from_config(config).save_pretrained(folder)
        tokenizer.save_pretrained(folder)
        return folder

    return make


def _letter_tokenizer(kind):
    from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors
    from transformers import PreTrainedTokenizerFast

    letters = string.ascii_lowercase + string.digits + string.punctuation
    words = sorted({word for text in REASONS + OPENINGS for word in text.lower().split() if len(word) > 1})
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *letters, *(f"##{letter}" for letter in letters), *words]
    backend = Tokenizer(models.WordPiece({token: id for id, token in enumerate(tokens)}, unk_token="[UNK]"))
    backend.normalizer, backend.pre_tokenizer = normalizers.Lowercase(), pre_tokenizers.BertPreTokenizer()
    single, pair = "[CLS] $A [SEP]", "[CLS] $A [SEP] $B:1 [SEP]:1"
    if kind == "xlnet":
        single, pair = "$A [SEP] [CLS]:2", "$A [SEP] $B:1 [SEP]:1 [CLS]:2"
    backend.post_processor = processors.TemplateProcessing(single, pair, [("[CLS]", 2), ("[SEP]", 3)])
    return PreTrainedTokenizerFast(
        tokenizer_object=backend,
        pad_token="[PAD]",
        unk_token="[UNK]",
        model_max_length=256,
        padding_side="left" if kind == "xlnet" else "right",
        model_input_names=["input_ids", "attention_mask"] + ["token_type_ids"] * (kind != "roberta"),
    )


@pytest.fixture(scope="session")
def tiny_sbert(tiny_backbone, tmp_path_factory):
    from sentence_transformers import SentenceTransformer

    folder = tmp_path_factory.mktemp("sbert")
    SentenceTransformer(str(tiny_backbone("bert", 1)), device="cpu").save(str(folder), create_model_card=False)
    return folder


@pytest.fixture(scope="session")
def toy_data(tmp_path_factory):
    """A folder in ArgKP's layout, in which an argument matches the key point whose reason it repeats."""
    folder = tmp_path_factory.mktemp("toy")
    for split, topics in TOPICS.items():
        files = {
            "arguments": [["arg_id", "argument", "topic", "stance"]],
            "key_points": [["key_point_id", "key_point", "topic", "stance"]],
            "labels": [["arg_id", "key_point_id", "label"]],
        }
        for number, (topic, stance) in enumerate((topic, stance) for topic in topics for stance in (1, -1)):
            group = f"{split}{number}"
            files["key_points"] += [[f"k_{group}_{k}", reason, topic, stance] for k, reason in enumerate(REASONS)]
            for a in range(11):
                text = f"{OPENINGS[a % 4]}{REASONS[a % 3]} {number}"
                files["arguments"].append([f"a_{group}_{a}", text, topic, stance])
                labelled = [k for k in range(3) if (a, k) != (0, 1)]
                files["labels"] += [[f"a_{group}_{a}", f"k_{group}_{k}", int(a % 3 == k)] for k in labelled]
        for name, rows in files.items():
            with (folder / f"{name}_{split}.csv").open("w", newline="") as file:
                csv.writer(file).writerows(rows)
    return folder


@pytest.fixture(scope="session")
def kpm_flags(tiny_backbone, toy_data):
    """Flags of a short run of run_kpm.py on the toy data. Later ones override earlier ones."""

    def flags(out, *more):
        usual = ["--model_name_or_path", tiny_backbone(), "--data_dir", toy_data, "--output_dir", out]
        usual += ["--do_train", "--do_eval", "--do_predict", "--max_steps", 4, "--learning_rate", 0.003]
        usual += ["--precision", "fp32", "--disable_tqdm", "true"]
        return [str(flag) for flag in (*usual, *more)]

    return flags


@pytest.fixture(scope="session")
def run_kpm(kpm_flags, tmp_path_factory):
    """Two plots and a thousand resamples would outlast the training. `half_trained` has both."""
    from kpa.training.kpm.run import main, plot_precision_recall

    first_plot = tmp_path_factory.mktemp("plot") / "first.png"

    def plot_once(split, file):
        if not first_plot.exists():
            plot_precision_recall(split, first_plot)
        shutil.copy(first_plot, file)

    def run(out, *more):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("kpa.evaluation.mean_average_precision.RESAMPLES", 20)
            patch.setattr("kpa.training.kpm.run.plot_precision_recall", plot_once)
            main(kpm_flags(out, *more))
        return out

    return run


@pytest.fixture(scope="session")
def trained_bi(run_kpm, tmp_path_factory):
    more = [
        "--architecture",
        "bi",
        "--use_topic",
        "--lora_rank",
        4,
        "--contrastive_weight",
        0.3,
    ]
    return run_kpm(tmp_path_factory.mktemp("bi"), *more, "--max_steps", 30, "--learning_rate", 0.01)


@pytest.fixture(scope="session")
def trained_cross(run_kpm, tiny_sbert, tmp_path_factory):
    return run_kpm(
        tmp_path_factory.mktemp("cross"),
        "--architecture",
        "cross",
        "--use_topic",
        "--sbert_fusion",
        tiny_sbert,
    )
