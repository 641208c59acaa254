"""How often a verdict on generated data is wrong when nothing differs."""

import numpy as np

import pruning
from pruning.comparison.paired import LEVEL, gap

SEEDS, TRIALS = 5, 4000
POOL = 300


def right_on_test_rows(seed: int) -> list[np.ndarray]:
    """Two ensembles of five models drawn at random, neither of which is better in the long run."""
    experiment = pruning.Experiment("wave", "small", seed=seed, cache=False)
    said, truth = experiment.predictions("test")
    draws = np.random.default_rng(seed).permuted(np.tile(np.arange(len(said)), (2, 1)), axis=1)
    return [(said[models[:5]] == truth).sum(axis=0) >= 3 for models in draws]


def main() -> None:
    pool, random = (
        np.array([right_on_test_rows(seed) for seed in range(POOL)]),
        np.random.default_rng(0),
    )
    wrong = 0
    for _ in range(TRIALS):
        pairs = random.permuted(np.tile([0, 1], (SEEDS, 1)), axis=1)
        first, second = pool[
            random.choice(POOL, SEEDS, replace=False)[:, np.newaxis], pairs
        ].swapaxes(0, 1)
        wrong += gap(first, second, test_share=0).p_value < LEVEL
    print(f"{wrong / TRIALS:.1%} of {TRIALS:,} verdicts on {SEEDS} of {POOL} seeds found a gap.")


if __name__ == "__main__":
    main()
