"""How far a mean can be trusted."""

import numpy as np
from scipy import stats

_RESAMPLES = 1_000


def confidence_interval(values: np.ndarray) -> list[float]:
    """The 95% bootstrap interval of the mean, the same on every run."""
    random = np.random.default_rng(0)
    means = [random.choice(values, len(values)).mean() for _ in range(_RESAMPLES)]
    return np.percentile(means, [2.5, 97.5]).tolist()


def paired_p_value(first: np.ndarray, second: np.ndarray) -> float | None:
    """Of the two-tailed paired t-test that two systems score the same; None for a single row."""
    if len(first) < 2:
        return None
    if np.ptp(first - second) < 1e-12:  # no variance to divide by
        return float(np.allclose(first, second))
    return float(stats.ttest_rel(first, second).pvalue)
