"""Runs the sweep benchmark. It imports nothing large, since a child's peak memory starts from its parent's."""

import datetime
import json
import os
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

MARKET = Path(os.environ["OUTCRY_TESTDATA"]) / "market"
HOME = Path(os.environ["OUTCRY_HOME"])
SPY = MARKET / "daily/SPY.csv"
CORES = os.sched_getaffinity(0)
ONE_CORE = {max(CORES)}
AVERAGES = ["--vary=fast=5:50:5", "--vary=slow=60:240:20"]
EXITS = ["--vary=stop=1%:10%:1%", "--vary=target=2%:20%:2%"]


@dataclass
class Timing:
    seconds: float
    megabytes: float
    configurations: int
    trades: int


def optimize(name: str, cores: set[int], runs: int, *arguments: str) -> Timing:
    """Times the whole command: start, loading, search, guards and the saved report."""
    os.sched_setaffinity(0, cores)
    seconds, megabytes = [], 0.0
    for _ in range(runs):
        started = time.perf_counter()
        with (HOME / "result.json").open("w") as output:
            child = subprocess.Popen(["bin/outcry", "optimize", "--json", *arguments], stdout=output)
            _, status, usage = os.wait4(child.pid, 0)
        if status != 0:
            sys.exit(f"{name}: outcry failed")
        seconds.append(time.perf_counter() - started)
        megabytes = max(megabytes, usage.ru_maxrss / 1024)
    result = json.loads((HOME / "result.json").read_text())
    timing = Timing(statistics.median(seconds), megabytes, result["configurations"], result["total_trades"])
    print(
        f"{name}, {len(cores)} core(s): {timing.configurations:,} configurations, {timing.trades:,} trades, "
        f"{timing.seconds:.3f} s, {megabytes:.0f} MB",
        flush=True,
    )
    return timing


def padded_spy() -> str:
    """Adds filler bars for the lock-box to withhold, so that the search covers exactly the real ones."""
    lines = SPY.read_text().splitlines()
    last_day, prices = lines[-1].split(",", 1)
    first = datetime.date.fromisoformat(last_day)
    lines += [f"{first + datetime.timedelta(days)},{prices}" for days in range(1, (len(lines) - 1) // 4 + 1)]
    path = HOME / "SPY.csv"
    path.write_text("\n".join(lines))
    return str(path)


def main() -> int:
    spy = ["--bars", padded_spy(), *AVERAGES]
    plain = [*spy, *EXITS, "--quantity=1", "--no-costs"]
    ours = optimize("the sweep", ONE_CORE, 7, *plain)
    peer_command = [sys.executable, str(Path(__file__).with_name("peer.py")), str(SPY), str(HOME / "trades.csv")]
    with (HOME / "trades.csv").open("w") as trades:
        subprocess.run([HOME / "trades", SPY], stdout=trades, check=True)
    peer = json.loads(subprocess.run(peer_command, stdout=subprocess.PIPE, check=True).stdout)
    print(f"vectorbt, 1 core: {peer['trades']:,} trades, {peer['seconds']:.2f} s, {peer['megabytes']:.0f} MB")
    for kind, count in peer["kinds"].items():
        print(f"  {count:>7,}  {kind}")

    optimize("with the note's sizing and costs", ONE_CORE, 3, *spy, *EXITS)
    option_exits = ["--vary=stop=10%:100%:10%", "--vary=target=20%:200%:20%"]
    optimize("modelled long options", ONE_CORE, 3, *spy, *option_exits, "--structure=long-options")
    optimize("modelled verticals", ONE_CORE, 3, *spy, *option_exits, "--structure=verticals")
    symbols = [str(path) for path in sorted((MARKET / "daily").glob("*.csv"))]
    optimize(f"{len(symbols)} symbols in one account", ONE_CORE, 1, "--bars", *symbols, *AVERAGES, *EXITS)
    minute_exits = ["--vary=stop=0.1%:1%:0.1%", "--vary=target=0.2%:2%:0.2%"]
    optimize("minute bars", ONE_CORE, 3, "--bars", str(MARKET / "intraday/SPY_1min.csv"), *AVERAGES, *minute_exits)
    larger = [*plain, "--vary=trail=2%:20%:2%"]
    scaling = optimize("larger", ONE_CORE, 3, *larger).seconds / optimize("larger", CORES, 3, *larger).seconds

    speedup, least_scaling = peer["seconds"] / ours.seconds, 0.7 * min(len(CORES), 4)
    unexplained = peer["kinds"].get("unexplained", 0) + abs(peer["our_trades"] - ours.trades)
    print(
        f"sweep: {speedup:.0f}x vectorbt (target 20x), {ours.megabytes:.0f} MB (target under 200), "
        f"{scaling:.1f}x on {len(CORES)} cores (target {least_scaling:.1f}x), "
        f"{unexplained} unexplained trades (target 0)"
    )
    return int(speedup < 20 or ours.megabytes >= 200 or scaling < least_scaling or unexplained > 0)


if __name__ == "__main__":
    sys.exit(main())
