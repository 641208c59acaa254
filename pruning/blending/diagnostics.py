"""What someone should know before they trust a blend."""

from collections.abc import Sequence

import numpy as np

from pruning.data.predictions import Predictions
from pruning.data.wording import listed, quoted
from pruning.search.metrics import Metric

_SAMPLED_ROWS = 10_000
_FEWEST_ROWS = 50
_SUSPECT_SHARE = 0.5  # Of the next model's squared error.
_NEAR_PERFECT = 0.2
_TIE = 1e-9


def write_score(metric: Metric, score: float) -> str:
    """Write a score to five places, since that is where blends differ."""
    return (f"{score:z.3%}" if metric.is_share else f"{score:z.5f}").replace("-", "−")


def verdict(
    metric: Metric, blend: float, single: float, average: float, best: str, gains: np.ndarray
) -> str:
    """Say whether the cross-validated `blend` helped. `gains` are each fold's over `single`."""
    lead = f"Cross-validated, its {metric.label} is {write_score(metric, blend)}"
    against = f"{lead}, against {write_score(metric, single)} for {quoted(best)} alone"
    if metric.sign * (blend - single) <= _TIE:
        return f"Blending did not help. {against}."
    if metric.sign * (blend - average) <= _TIE:
        return (
            f"Choosing weights did not help. {lead}, against {write_score(metric, average)} for "
            "the equal average."
        )
    folds = f"it is ahead in {np.count_nonzero(gains > _TIE)} of {len(gains)} folds"
    is_clear = gains.mean() > 2 * gains.std(ddof=1) / len(gains) ** 0.5
    outcome = "Blending helped" if is_clear else "Blending gained no more than luck could give"
    return f"{outcome}. {against}; {folds}."


def leak_notes(outputs: Sequence[np.ndarray], data: Predictions, rows: np.ndarray) -> list[str]:
    """Warn of models that err so little that they seem scored on their own training rows."""
    if len(rows) < _FEWEST_ROWS:
        return []
    rows, models = rows[:: len(rows) // _SAMPLED_ROWS + 1], data.models
    count, truth = len(data.classes), data.codes[rows, np.newaxis]
    targets = truth == np.arange(count == 2, count) if count else truth
    errors = np.array([np.mean((o[rows, -targets.shape[1] :] - targets) ** 2) for o in outputs])
    order = errors.argsort()
    # Beside models that are no better than the classes' shares, only near perfection is suspect.
    following, chance = errors[order][1:], targets.var(axis=0).mean()
    bounds = np.where(following < 0.9 * chance, _SUSPECT_SHARE * following, _NEAR_PERFECT * chance)
    gaps = np.flatnonzero(errors[order][:-1] < bounds)
    if not len(gaps) or gaps[0] >= len(models) / 2:
        return []
    suspects = [models[model] for model in sorted(order[: gaps[0] + 1])]
    return [
        f"Warning: {listed(suspects)} may have been scored on training rows, with under half the "
        "squared error of any other model. Such a leak spoils the weights and the cross-validated "
        "score alike. Give out-of-fold predictions."
    ]
