"""The tracking study's four plots, as one figure."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from clustering.evaluation.plots import draw_det_curve, save_figure
from clustering.evaluation.tracking.measuring import Method, find_best
from clustering.evaluation.tracking.protocol import Run, errors_at, mean_errors


def save_tracking_plots(path: Path, title: str, method: Method, runs: Sequence[Run]) -> None:
    figure = Figure(figsize=(11, 9), layout="constrained")
    figure.suptitle(title)
    trade_off, merging, histogram, scatter = (figure.add_subplot(2, 2, number) for number in (1, 2, 3, 4))
    tried, scale = method.thresholds_tried, "log" if method.thresholds_tried[0] > 0 else "linear"

    labelled = [float(f"{threshold:.2g}") for threshold in tried[::10]]
    draw_det_curve(trade_off, dict(zip(labelled, mean_errors(runs, np.array(labelled)), strict=True)))
    trade_off.set_title("DET curve, marked with thresholds")

    merge_thresholds = method.merge_thresholds_tried
    reruns = (method.run(merge_threshold, 0) for merge_threshold in merge_thresholds)
    costs = [(errors_at(each, method.threshold).cost, find_best(each, tried)[0]) for each in reruns]
    merging.plot(merge_thresholds, costs, marker="o", label=["at the default threshold", "at the best threshold"])
    merging.set(title="Cost against merge threshold", xlabel="Merge threshold", ylabel="Cost", xscale=scale)
    merging.axvline(method.merge_threshold, color="grey", linestyle="--", label="default")

    lowest_costs, ideals = zip(*(find_best([run], tried) for run in runs), strict=True)
    histogram.hist(ideals, bins=tried[::5].tolist())
    histogram.set(title="Each topic's ideal threshold", ylabel="Topics")
    histogram.locator_params(axis="y", integer=True)
    scatter.sharex(histogram)
    scatter.scatter(ideals, lowest_costs, alpha=0.5)
    scatter.set(title="Cost against ideal threshold", ylabel="The topic's cost there")
    for axes in (histogram, scatter):
        axes.set(xlabel="Ideal threshold", xscale=scale)
        axes.axvline(method.threshold, color="grey", linestyle="--", label="default")
    for axes in (merging, histogram, scatter):
        axes.legend()
    save_figure(figure, path)
