"""Lays out plots over time. Places are in percent, so that a plot fits any width."""

import math
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from flask import url_for

from tonga.model import EXCLUDED, NOT_RUN
from tonga.web.showing import in_unit, moment, pass_rate, percent, result_url, took
from tonga.web.store.runs import Row


class Sample(NamedTuple):
    series: str
    when: datetime
    value: float
    text: str
    url: str
    style: str


class Dot(NamedTuple):
    x: float
    y: float
    sample: Sample


class Chart(NamedTuple):
    title: str
    lines: dict[str, list[Dot]]
    levels: list[tuple[float, str]]
    times: list[tuple[float, str]]


def of_runs(runs: Sequence[Row]) -> list[Chart]:
    """Pass rate and duration, with a line for each label."""
    rates, times = [], []
    for run in reversed(runs):
        url, style = url_for("views.run", run_id=run.id), "" if run.complete else "partial"
        name = f"Run {run.id}, {moment(run.started)}{'' if run.complete else ', incomplete'}"
        time = Sample(
            run.labels, run.started, run.seconds, f"{name}: {took(run.seconds)}", url, style
        )
        times.append(time)
        if (rate := pass_rate(run)) is not None:
            rates.append(time._replace(value=rate, text=f"{name}: {percent(rate)}"))
    charts = _chart("Pass rate", rates, _rate_levels), _chart("Duration", times, _time_levels)
    return list(filter(None, charts))


def of_test(test: Row, history: Sequence[Row]) -> Chart | None:
    samples = [
        Sample(
            "",
            row.started,
            row.seconds,
            f"Run {row.run_id}, {moment(row.started)}: {row.status} in {took(row.seconds)}",
            result_url(row.run_id, test),
            row.status,
        )
        for row in reversed(history)
        if row.status not in (EXCLUDED, NOT_RUN)
    ]
    return _chart("Duration", samples, _time_levels)


def _chart(
    title: str, samples: list[Sample], scale: Callable[[list[float]], dict[float, str]]
) -> Chart | None:
    if not samples:
        return None
    levels = scale([sample.value for sample in samples])
    low, high = min(levels), max(levels)
    first, span = samples[0].when, samples[-1].when - samples[0].when

    def height(value: float) -> float:
        return round(100 * (high - value) / (high - low), 2)

    lines: dict[str, list[Dot]] = {name: [] for name in sorted({each.series for each in samples})}
    for sample in samples:
        x = round(100 * (sample.when - first) / span, 2) if span else 50
        lines[sample.series].append(Dot(x, height(sample.value), sample))
    marks = [(height(value), text) for value, text in levels.items()]
    return Chart(title, lines, marks, _time_marks(first, span))


def _steps(reach: float) -> list[float]:
    """Round numbers from 0 to at least `reach`."""
    power = 10.0 ** math.floor(math.log10(reach / 4))
    step = next(power * each for each in (1, 2, 5, 10) if power * each >= reach / 4)
    return [step * each for each in range(math.ceil(reach / step) + 1)]


def _rate_levels(rates: list[float]) -> dict[float, str]:
    return {100 - step: f"{100 - step:g}%" for step in _steps(100 - min(rates) or 10)}


def _time_levels(times: list[float]) -> dict[float, str]:
    longest = max(*times, 1e-3)
    size, unit = in_unit(longest)
    return {step * size: f"{step:g} {unit}" for step in _steps(longest / size)}


def _time_marks(first: datetime, span: timedelta) -> list[tuple[float, str]]:
    forms = (300, "%b %Y"), (4, "%b %d"), (0.5, "%a %H:%M"), (0.005, "%H:%M"), (0, "%H:%M:%S")
    form = next(form for days, form in forms if span >= timedelta(days))
    places = (0, 33.3, 66.7, 100) if span else (50,)
    return [(x, (first + span * x / 100).strftime(form)) for x in places]
