"""How far a mean can be trusted."""

import numpy as np

_RESAMPLES = 1_000


def confidence_interval(values: np.ndarray) -> list[float]:
    """The 95% bootstrap interval of the mean, the same on every run."""
    random = np.random.default_rng(0)
    means = [random.choice(values, len(values)).mean() for _ in range(_RESAMPLES)]
    return np.percentile(means, [2.5, 97.5]).tolist()
