"""A long Kalman filter, whose blocks may share a covariance, beside the scalar recursion of the books."""

import numpy as np
import pytest

import probtui

LENGTH = 21_000
SENSOR_NOISE = 9
GAPS = {"none": slice(0), "one": slice(9000, 9300), "regular": slice(None, None, 3)}


def by_hand(measurements, noise):
    mean, variance, filtered = 0, 100 - noise, []
    for measured in measurements.tolist():
        variance += noise
        if not np.isnan(measured):
            gain = variance / (variance + SENSOR_NOISE)
            mean, variance = mean + gain * (measured - mean), (1 - gain) * variance
        filtered.append((mean, variance))
    smoothed = [filtered[-1]]
    for mean, variance in filtered[-2::-1]:
        gain, (later_mean, later_variance) = variance / (variance + noise), smoothed[-1]
        smoothed.append((mean + gain * (later_mean - mean), variance + gain**2 * (later_variance - variance - noise)))
    return filtered, smoothed[::-1]


@pytest.mark.parametrize("gaps", GAPS)
@pytest.mark.parametrize("noise", [1, 0.0001, 0])  # steady at once, in the end, and never
def test_a_long_run_agrees_with_single_steps(tmp_path, noise, gaps):
    measurements = (50 + np.random.default_rng(0).normal(size=LENGTH)).round(2)
    measurements[GAPS[gaps]] = np.nan
    np.savetxt(tmp_path / "seen.csv", measurements, "%.2f", header="Z", comments="")
    session = probtui.Session()
    for line in (
        "X[0] ~ normal(0, var=100)",
        f"X[t] ~ normal(X[t-1], var={noise})",
        f"Z[t] ~ normal(X[t], var={SENSOR_NOISE})",
        f'observe Z[0..] from "{tmp_path / "seen.csv"}"',
    ):
        session.run(line).raise_if_failed()
    for command, expected in zip(("filter", "smooth"), by_hand(measurements, noise)):
        np.testing.assert_allclose(session.run(f"{command} X").to_numpy(), expected, rtol=1e-9)
