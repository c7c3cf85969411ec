"""How well the intervals of an audit hold, with the people's marks standing in for the analyst.

    python -m benchmarks.audits

Up to 2,000 answers of each survey are summarised and taught. One audit is made through `kpa.Review`, and the
forecasts that it fixed are then audited many times over, in other random orders.
"""

from collections.abc import Iterator
from tempfile import TemporaryDirectory

import numpy as np

import kpa
from benchmarks.coded_surveys import ENGLISH_SURVEYS, Survey, read_survey
from benchmarks.teaching import summarised, teach
from kpa.estimates.audit_order import AuditOrder
from kpa.estimates.audits import evidence_of
from kpa.estimates.correction import Evidence
from kpa.estimates.significance import Floats, effective_size, wilson_interval
from kpa.evaluation.coding import Marks

COMMENTS, AUDITED, AUDITS = 2000, 300, 400
LEAST_SHARE = 0.02
WEIGHT_SPREAD = 0.5  # of the logarithms of made-up survey weights
FIGURES = ("held the truth", "the worst code", "count error", "width")

Case = tuple[Evidence, Marks]  # of one code, with the truth at each place


def cases(survey: Survey, start: kpa.Summary, answers: int) -> Iterator[Case]:
    with TemporaryDirectory() as folder:
        start.save(folder)
        review = kpa.Review(folder)
        teach(review, start, survey, answers)
        [row] = review.audit_rows(1)
        review.audit(row, [point.code for point in start.key_points if survey.marks[row, point.id]])
        summary = review.save()
    order = AuditOrder.of(summary)
    for id_, evidence in evidence_of(summary, order).items():
        if (truth := survey.marks[order.rows, id_]).mean() >= LEAST_SHARE:
            yield evidence, truth


def audits(case: Case, spread: float, generator: np.random.Generator) -> Floats:
    """For each audit: whether it held the truth, its relative error, its width, and that of the sample alone."""
    (evidence, truth), results = case, []
    weights = generator.lognormal(0, spread, len(truth))
    true = weights @ truth
    for _ in range(AUDITS):
        order = generator.permutation(len(truth))
        sample = order[:AUDITED]
        total = Evidence(evidence.chances[order], evidence.known[order], truth[sample]).total(weights[order])
        # Wilson's interval, narrowed for a sample that is a good part of the whole.
        size = effective_size(weights[sample]) / (1 - AUDITED / len(truth))
        low, high = wilson_interval(np.array(np.average(truth[sample], weights=weights[sample])), np.array(size))
        widths = total.high - total.low, (high - low) * weights.sum()
        results.append((total.low <= true <= total.high, abs(total.value / true - 1), *widths))
    return np.array(results, float)


def show(label: str, results: Floats) -> None:
    held, errors, widths, alone = np.moveaxis(results, 2, 0)
    figures = held.mean(), held.mean(axis=1).min(), np.median(errors), np.mean(widths.mean(axis=1) / alone.mean(axis=1))
    named = (f"{name} {value:.3f}" for name, value in zip(FIGURES, figures, strict=True))
    print(label, f"{len(results)} codes", *named, sep="  ", flush=True)


def main() -> None:
    generator = np.random.default_rng(0)
    surveys = {name: read_survey(name).sample(COMMENTS) for name in ENGLISH_SURVEYS}
    starts = {name: summarised(survey) for name, survey in surveys.items()}
    for answers in (20, 0):
        found = {name: list(cases(survey, starts[name], answers)) for name, survey in surveys.items()}
        for spread in (0, WEIGHT_SPREAD):
            results = {name: np.array([audits(case, spread, generator) for case in own]) for name, own in found.items()}
            for name, own in (results | {"all": np.concatenate(list(results.values()))}).items():
                show(f"{answers} answers, {'weighted' if spread else 'unweighted'}, {name}", own)


if __name__ == "__main__":
    main()
