"""One detection for each scatterer, by explaining away.

A strong scatterer appears in nearly every beam and all along its own. So take the strongest tone
that nothing explains, fit its direction, bound what it leaks into every other tone, and repeat.
"""

import math
from dataclasses import dataclass

import numpy as np

from beamscout.arraytypes import Floats, Ints
from beamscout.kernels import spec
from beamscout.kernels.records import Cells, Dopplers
from beamscout.kernels.settings import RadarSettings, floor_bias, thresholds
from beamscout.phy.band import CELL_M, LIGHT_MPS, PULSE_S
from beamscout.phy.golay import CHIPS
from beamscout.phy.sweep import Capture, velocity_bound_mps
from beamscout.radar.azimuth import BeamProfile, PatternFit, fit_pattern, two_way_envelope
from beamscout.radar.tones import Tones, pair_index, split_cells, steering, wrap

#: A new scatterer's amplitude exceeds this many times the leakage, plus this many RMS of noise.
LEAK_MARGIN = 1.6
NOISE_MARGIN = 4.0

#: Rounding makes spurs of up to about half the converter's step where no noise dithers it.
SPUR = 0.6 * 2.0**-spec.WORDS.sample.frac

#: One pulse's range sidelobes. A pair cancels them, but for the phase that a mover adds between.
PULSE_SIDELOBE = 0.1


@dataclass(frozen=True)
class Detection:
    """One scatterer.

    Attributes:
        beam: the codebook's best beam toward it.
        velocity_mps: range rate, positive when receding.
        snr_db: per sample, on a beam's axis. It reads up to 3.9 dB low between two range cells.
        cell_snr_db: per pulse pair, in the cell where it was found.
        velocity_error_mps: the Cramer-Rao bound at ``cell_snr_db``.
    """

    beam: int
    azimuth_deg: float
    range_m: float
    velocity_mps: float
    snr_db: float
    moving: bool
    cell_snr_db: float
    velocity_error_mps: float


def merge(
    cells: Cells, dopplers: Dopplers, capture: Capture, settings: RadarSettings, moving_mps: float
) -> list[Detection]:
    """Return the scatterers behind the kernels' output, strongest first."""
    tones = split_cells(cells, dopplers)
    if not len(tones.beam):
        return []
    pairs, sines = cells.pairs, np.sin(np.radians(capture.beam_angles_deg))
    wavelength_m = LIGHT_MPS / capture.carrier_hz
    noise = noise_amplitude(cells)
    # An echo this strong passes the threshold nearly always.
    surely_seen = noise * (math.sqrt(thresholds(settings, pairs).threshold - 1) + 0.3)
    margin = np.hypot(NOISE_MARGIN * tones.gain * noise, SPUR)
    leak = np.zeros(len(tones.beam))
    level = np.sqrt(cells.power / pairs)
    elements = capture.elements
    detections: list[Detection] = []
    while True:
        clearance = (tones.amplitude - LEAK_MARGIN * leak - margin) / tones.gain
        if clearance.max() <= 0:
            return detections
        top = int(np.argmax(clearance))
        error = tones.gain * noise + leak
        same = _same_scatterer(tones, top)
        profile = _profile(cells, level, tones, top, same, error, sines, surely_seen)
        fit = fit_pattern(profile, elements)
        elements = fit.elements
        frequency = _pooled_frequency(tones, top, same, leak, fit, sines)
        pair_snr = (tones.amplitude[top] / noise) ** 2
        bound_mps = velocity_bound_mps(pair_snr, pairs, capture.pair_interval_s, wavelength_m)
        mps_per_turn = wavelength_m / (2 * capture.pair_interval_s)

        across = two_way_envelope(elements, fit.sine - sines)
        along = _leak_along_beam(
            tones, top, frequency, bound_mps / mps_per_turn, settings, capture.pair_interval_s
        )
        leak += fit.amplitude * across[tones.beam] * along
        leak[top] = max(leak[top], tones.amplitude[top])

        velocity = 0.0 - frequency * mps_per_turn
        detections.append(
            Detection(
                beam=int(np.argmin(np.abs(sines - fit.sine))),
                azimuth_deg=math.degrees(math.asin(fit.sine)),
                range_m=int(tones.cell[top]) * CELL_M,
                velocity_mps=velocity,
                snr_db=10 * math.log10((fit.amplitude / noise) ** 2 / (2 * CHIPS)),
                moving=abs(velocity) > moving_mps,
                cell_snr_db=10 * math.log10(pair_snr),
                velocity_error_mps=bound_mps,
            )
        )


def noise_amplitude(cells: Cells) -> float:
    """Return the RMS noise of one pair in one cell. A strong echo lifts few beams' floors."""
    _, first = np.unique(cells.beam, return_index=True)
    power = np.median(cells.noise[first]) / (cells.pairs * floor_bias(cells.pairs))
    return max(math.sqrt(power), 2.0**-spec.WORDS.slow_time.frac)


def _same_scatterer(tones: Tones, top: int) -> Ints:
    """Return the strongest tone in each beam that lies at the range and Doppler of ``top``."""
    pairs = tones.weights.shape[1]
    near = np.abs(tones.cell - tones.cell[top]) <= 1
    near &= np.abs(wrap(tones.frequency - tones.frequency[top])) < 0.4 / pairs
    near &= tones.beam != tones.beam[top]
    index = np.flatnonzero(near)
    ranked = [top, *index[np.argsort(-tones.amplitude[index] / tones.gain[index])].tolist()]
    best = {tones.beam[tone]: tone for tone in reversed(ranked)}
    return np.array([best[beam] for beam in sorted(best)])


def _profile(
    cells: Cells,
    level: Floats,
    tones: Tones,
    top: int,
    same: Ints,
    error: Floats,
    sines: Floats,
    surely_seen: float,
) -> BeamProfile:
    """Return the scatterer's amplitude in each beam, or what could hide under cells' ``level``."""
    amplitude = np.full(len(sines), surely_seen)
    # It may hide beside a stronger echo, or under the weakest cell of a beam that dropped some.
    distance = np.abs(cells.cell - tones.cell[top])
    masking = level / np.maximum(1, distance - spec.GUARD_CELLS - spec.REFERENCE_CELLS)
    weakest = np.append(cells.beam[1:] != cells.beam[:-1], True) & cells.dropped
    np.maximum.at(amplitude, cells.beam, np.where(weakest, level, masking))
    errors = amplitude / 4
    lit = np.zeros(len(sines), bool)
    beams = tones.beam[same]
    lit[beams], amplitude[beams], errors[beams] = True, tones.amplitude[same], error[same]
    return BeamProfile(sines, lit, amplitude, errors, int(tones.beam[top]))


def _pooled_frequency(
    tones: Tones, top: int, same: Ints, leak: Floats, fit: PatternFit, sines: Floats
) -> float:
    """Return the kernel's Dopplers, averaged by SNR over the main lobe's undisturbed beams."""
    clean = np.abs(sines[tones.beam[same]] - fit.sine) < 1.5 / fit.elements
    clean &= (leak[same] < 0.1 * tones.amplitude[same]) & (tones.amplitude[same] <= fit.amplitude)
    same = same[clean | (same == top)]
    offsets = wrap(tones.frequency[same] - tones.frequency[top])
    weights = (tones.amplitude[same] / tones.gain[same]) ** 2
    return float(tones.frequency[top] + offsets @ weights / weights.sum())


def _leak_along_beam(
    tones: Tones,
    top: int,
    frequency: float,
    frequency_error: float,
    settings: RadarSettings,
    pair_interval_s: float,
) -> Floats:
    """Bound the amplitude that a unit scatterer in the cell of ``top`` gives each tone's filter."""
    pairs = tones.weights.shape[1]
    # Half-way between two cells, a sinc's skirt is highest: 1 / (2k - 1) of the peak, k cells off.
    skirt = 1 / np.maximum(1, 2 * np.abs(tones.cell - tones.cell[top]) - 1)
    # Range walk, and the error of the Doppler, each add a ramp to the tone.
    ramp = 2 * settings.walk_cells_per_turn * abs(frequency) + 2 * np.pi * 3 * frequency_error
    tone = steering(frequency, pairs)
    passed = np.abs(tones.weights @ tone) + ramp * np.abs(
        tones.weights @ (tone * pair_index(pairs))
    )
    # The Golay residue changes sign with the pulse order, so it may pass any filter. The peak that
    # it is measured against may read low by pi/2.
    turns_per_pulse = (abs(frequency) + frequency_error) * PULSE_S / pair_interval_s
    residue = PULSE_SIDELOBE * np.pi * turns_per_pulse * np.pi / 2
    return skirt * passed + residue * tones.gain * math.sqrt(pairs)
