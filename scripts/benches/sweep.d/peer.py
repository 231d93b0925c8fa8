"""Times vectorbt on the sweep and sorts the differences from Outcry's trades. Usage: peer.py BARS TRADES"""

import csv
import itertools
import json
import resource
import sys
import time
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import vectorbt as vbt

AVERAGES = list(itertools.product(range(5, 51, 5), range(60, 241, 20)))
EXITS = [(stop / 100, target / 100) for stop in range(1, 11) for target in range(2, 21, 2)]
BARS = pd.read_csv(sys.argv[1], index_col=0)
OPEN, HIGH, LOW, CLOSE = (BARS[name].to_numpy() for name in ("open", "high", "low", "close"))
ROUNDING = 2e-6


class Exit(NamedTuple):
    bar: int
    price: float


def sweep(averages: list[tuple[int, int]]) -> Any:
    means = {length: BARS.close.rolling(length).mean().to_numpy() for length in set(itertools.chain(*averages))}
    fast, slow = (np.column_stack([means[length] for length in lengths]) for lengths in zip(*averages, strict=True))
    crossed = pd.DataFrame(fast).vbt.crossed_above(slow, engine="rust").shift(1, fill_value=False)
    stops, targets = np.tile(np.array(EXITS).T, len(averages))
    portfolio = vbt.Portfolio.from_signals(
        CLOSE[:, None],
        np.repeat(crossed.to_numpy(), len(EXITS), axis=1),
        False,
        size=1,
        price=OPEN[:, None],
        open=OPEN[:, None],
        high=HIGH[:, None],
        low=LOW[:, None],
        sl_stop=stops[None, :],
        tp_stop=targets[None, :],
        stop_entry_price="fillprice",
        init_cash=100_000,
        engine="rust",
    )
    portfolio.trades.profit_factor()
    return portfolio.trades.values


def explain(config: int, entry: int, ours: Exit, theirs: Exit) -> str:
    stop_share, target_share = EXITS[config % len(EXITS)]
    stop, target = OPEN[entry] * (1 - stop_share), OPEN[entry] * (1 + target_share)
    if ours.bar == theirs.bar and abs(ours.price - theirs.price) < ROUNDING:
        return "the same"
    if ours.bar == entry and (LOW[entry] <= stop + ROUNDING or HIGH[entry] >= target - ROUNDING):
        return "stop or target reached in the entry bar, which vectorbt does not check"
    if ours.bar == theirs.bar and OPEN[ours.bar] >= target and LOW[ours.bar] <= stop:
        return "opened past the target, then fell to the stop, which vectorbt takes"
    first = min(ours.bar, theirs.bar)
    if abs(LOW[first] - stop) < ROUNDING or abs(HIGH[first] - target) < ROUNDING:
        return "level touched exactly, and missed in floating point"
    return "unexplained"


def compare(config: int, ours: dict[int, Exit], theirs: dict[int, Exit]) -> list[str]:
    kinds = [explain(config, entry, ours[entry], theirs[entry]) for entry in ours.keys() & theirs.keys()]
    for name, taken, other in (("Outcry", ours, theirs), ("vectorbt", theirs, ours)):
        for entry in taken.keys() - other.keys():
            busy = any(opened < entry <= closed.bar for opened, closed in other.items())
            kinds.append(f"only {name}, as the other still held an earlier trade" if busy else "unexplained")
    return kinds


def main() -> None:
    sweep(AVERAGES[:1])
    timings = []
    for _ in range(2):
        started = time.perf_counter()
        records = sweep(AVERAGES)
        timings.append(time.perf_counter() - started)
    theirs: dict[int, dict[int, Exit]] = defaultdict(dict)
    for config, entry, bar, price in records[["col", "entry_idx", "exit_idx", "exit_price"]].tolist():
        theirs[config][entry] = Exit(bar, price)
    ours: dict[int, dict[int, Exit]] = defaultdict(dict)
    index = {day: bar for bar, day in enumerate(BARS.index)}
    for row in csv.DictReader(Path(sys.argv[2]).read_text().splitlines()):
        ours[int(row["config"])][index[row["opened"]]] = Exit(index[row["closed"]], float(row["exit"]))
    configs = range(len(AVERAGES) * len(EXITS))
    kinds = Counter(kind for config in configs for kind in compare(config, ours[config], theirs[config]))
    result = {
        "seconds": min(timings),
        "megabytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024,
        "trades": len(records),
        "our_trades": sum(map(len, ours.values())),
        "kinds": dict(kinds.most_common()),
    }
    print(json.dumps(result))


if __name__ == "__main__":
    main()
