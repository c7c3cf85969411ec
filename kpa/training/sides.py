"""Train a network of sides, report its figures on ROAST's validation reviews, and write it to `--output_dir`."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kpa.coding.sentiment import CLASSES
from kpa.errors import KpaError, exit_on_error
from kpa.training.classifier import ClassifierArguments, train_classifier
from kpa.training.command_line import RunArguments, flag, parse_arguments
from kpa.training.heads.sides import MOST_OF_A_CLASS, examples, figures, roast_examples


@dataclass
class SidesArguments(ClassifierArguments):
    most_of_a_class: int = flag(MOST_OF_A_CLASS, "The most texts of one class from each source of reviews.")
    other_languages: bool = flag(False, "Also train on the model-written feedback in other languages than English.")
    without_domain: str | None = flag(None, "A domain to leave out of training, such as hotels.")


def main(argv: Sequence[str] | None = None) -> None:
    with exit_on_error():
        model, args = parse_arguments((SidesArguments, RunArguments), argv)
        held_out = roast_examples("validation", model.most_of_a_class)
        results = train_classifier(
            model, args, CLASSES, lambda: _targets(model), lambda predict: figures(held_out, predict(held_out))
        )
        print(json.dumps(results, indent=2))


def _targets(model: SidesArguments) -> tuple[list[str], NDArray]:
    languages = ["english", "other"] if model.other_languages else ["english"]
    found = examples(model.most_of_a_class, [*languages, *(f"{folder}-terse" for folder in languages)])
    domains = sorted({one.domain for one in found})
    if model.without_domain not in (None, *domains):
        raise KpaError(f"--without_domain {model.without_domain} is not a domain. Name one of {', '.join(domains)}.")
    trained = [one for one in found if one.domain != model.without_domain]
    weights = [[one.weight * (one.label == label) for label in CLASSES] for one in trained]
    return [one.text for one in trained], np.array(weights)


if __name__ == "__main__":
    main()
