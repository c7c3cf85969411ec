"""Tiny random NLI models, and little to train them on."""

from functools import cache

from kpa.data.written_trees import read_written_trees

LABELS = ("contradiction", "entailment", "neutral")


def save_nli(backbone, folder, labels=LABELS):
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    torch.manual_seed(0)
    model = AutoModelForSequenceClassification.from_pretrained(backbone, id2label=dict(enumerate(labels)))
    model.save_pretrained(folder)
    AutoTokenizer.from_pretrained(backbone).save_pretrained(folder)
    return str(folder)


@cache
def few_written_trees():
    return read_written_trees()[:2]
