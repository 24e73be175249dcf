"""Draws detection error trade-off (DET) curves."""

import math
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from django.core.management.base import CommandError
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.special import ndtri

from clustering.evaluation.metrics import Errors

_MISS_TICKS = (0.1, 1, 2, 5, 10, 20, 40, 60, 80, 95)
_FALSE_ALARM_TICKS = (0.001, 0.01, 0.1, 1, 5, 20, 50)
_LABEL_SPACING = 0.3  # in standard deviations


def save_det_curve(path: Path, title: str, errors_by_threshold: Mapping[float, Errors]) -> None:
    figure = Figure(figsize=(6, 6), layout="constrained")
    axes = figure.add_subplot(title=title)
    draw_det_curve(axes, errors_by_threshold)
    save_figure(figure, path)


def draw_det_curve(axes: Axes, errors_by_threshold: Mapping[float, Errors]) -> None:
    """Misses against false alarms, both on the normal-deviate scale. A rate beyond an axis is drawn at its end."""
    misses, false_alarms = np.array(list(errors_by_threshold.values())).T * 100
    across = ndtri(false_alarms.clip(_FALSE_ALARM_TICKS[0], _FALSE_ALARM_TICKS[-1]) / 100)
    up = ndtri(misses.clip(_MISS_TICKS[0], _MISS_TICKS[-1]) / 100)
    axes.plot(across, up, marker="o")
    labelled: list[tuple[float, float]] = []
    for threshold, x, y in zip(errors_by_threshold, across, up, strict=True):
        if all(math.dist((x, y), other) > _LABEL_SPACING for other in labelled):
            axes.annotate(f"{threshold:g}", (x, y), xytext=(5, 5), textcoords="offset points", fontsize="small")
            labelled.append((x, y))
    for axis, ticks in ((axes.xaxis, _FALSE_ALARM_TICKS), (axes.yaxis, _MISS_TICKS)):
        axis.set_ticks(ndtri(np.array(ticks) / 100), [f"{tick:g}" for tick in ticks])
    axes.set(xlabel="False alarms (%)", ylabel="Misses (%)")
    axes.grid(alpha=0.3)


def save_figure(figure: Figure, path: Path) -> None:
    try:
        figure.savefig(path)
    except (OSError, ValueError) as error:
        raise CommandError(f"{path}: {error}") from error
