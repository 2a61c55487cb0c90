"""How often fair dice would stray at least as far as these did."""

from collections.abc import Sequence
from math import erfc, exp, gamma, sqrt

# Both tests approximate, and these are the usual floors under which they should not be trusted.
LEAST_VARIANCE = 5
LEAST_EXPECTED_PER_FACE = 5


def successes_p(successes: int, expected: float, variance: float) -> float | None:
    """Two-sided z-test of a Poisson binomial count, with continuity correction."""
    if variance < LEAST_VARIANCE:
        return None
    z = max(abs(successes - expected) - 0.5, 0) / sqrt(variance)
    return erfc(z / sqrt(2))


def faces_p(counts: Sequence[int]) -> float | None:
    """Pearson's chi-squared test against equally likely faces."""
    expected = sum(counts) / len(counts)
    if expected < LEAST_EXPECTED_PER_FACE:
        return None
    statistic = sum((count - expected) ** 2 / expected for count in counts)
    return chi_squared_tail(statistic, len(counts) - 1)


def chi_squared_tail(statistic: float, degrees: int) -> float:
    # With whole degrees of freedom the tail is a finite series.
    half, odd = statistic / 2, degrees % 2
    powers = [index + odd / 2 for index in range(degrees // 2)]
    series = exp(-half) * sum(half**power / gamma(power + 1) for power in powers)
    return float(series + (erfc(sqrt(half)) if odd else 0))
