"""Refit a shipped head, report its figures on held-out domains, and write it to `model_cards/heads`."""

import argparse
import json
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kpa.coding.embeddings import Embeddings
from kpa.coding.encoder import Encoder
from kpa.coding.reader import READ_MODELS, head_file
from kpa.coding.sentiment import QUESTIONS
from kpa.errors import exit_on_error
from kpa.extraction.cores import CUTS
from kpa.extraction.headings import HEADINGS
from kpa.extraction.meaning import MEANING
from kpa.extraction.topic import STANCES
from kpa.extraction.wording import THEMES, WORDING
from kpa.matching.loading import load_model
from kpa.runtime.folders import cache_folder, writing_cache
from kpa.training.heads.cuts import CUTS_RECIPE
from kpa.training.heads.fitting import Recipe, fit_classifier, held_out_chances
from kpa.training.heads.headings import headings_recipe
from kpa.training.heads.meaning import MEANING_RECIPE
from kpa.training.heads.questions import questions_recipe
from kpa.training.heads.sides import sides_recipe
from kpa.training.heads.stances import stances_recipe
from kpa.training.heads.wording import themes_recipe, wording_recipe


def recipes(model: str = "default") -> dict[str, Recipe]:
    return {
        "sides": sides_recipe(model),
        QUESTIONS: questions_recipe(model),
        STANCES: stances_recipe(model),
        WORDING: wording_recipe(model),
        THEMES: themes_recipe(model),
        HEADINGS: headings_recipe(model),
        CUTS: CUTS_RECIPE,
        MEANING: MEANING_RECIPE,
    }


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser("python -m kpa.training.heads", description=__doc__)
    parser.add_argument("name", choices=recipes(), help="The head.")
    parser.add_argument("--model", choices=READ_MODELS, default="default", help="Whose embeddings it reads.")
    arguments = parser.parse_args(argv)
    recipe = recipes(arguments.model)[arguments.name]
    model = arguments.model if recipe.reads_embeddings else None
    with exit_on_error():
        print(refit(recipe, model, head_file(arguments.name, model)))


def refit(recipe: Recipe, model: str | None, file: Path) -> str:
    """Write the head to `file`, and beside it the report that is returned."""
    examples = recipe.examples()
    texts = [example.text for example in examples]
    embeddings, fingerprint = embedded(texts, model) if model else (np.empty((len(texts), 0), np.float32), "")
    figures = recipe.figures(examples, held_out_chances(examples, embeddings, recipe.penalty))
    head = replace(fit_classifier(examples, embeddings, recipe.penalty), encoder=fingerprint)
    sizes = {"examples": len(examples), "features": len(head.names)}
    report = json.dumps({**sizes, **asdict(recipe.penalty), "held_out": figures}, indent=2)
    file.parent.mkdir(parents=True, exist_ok=True)
    head.write(file)
    file.with_suffix(".json").write_text(report + "\n", encoding="utf-8")
    return report


def embedded(texts: Sequence[str], model: str) -> tuple[NDArray[np.float32], str]:
    """The embeddings in int8, as most summaries run, and the model's fingerprint. They are cached for the next fit."""
    file = cache_folder("heads") / f"{Path(model).name}.npz"
    encoder = Encoder(load_model(model, None, "int8"), None, Embeddings.read(file), progress=True)
    embeddings = encoder.embed_whole(texts, "Encoding examples")
    with writing_cache(file.parent):
        encoder.known.write(file)
    return embeddings, encoder.space
