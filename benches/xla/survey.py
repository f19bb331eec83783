#!/usr/bin/env python3
"""Race XLA:CPU on a grid of small programs, check the results, and print the worst rows first.

A row is named OP-TYPE-SIZE-LAYOUT-CONTEXT, as in reduce.rows-f64-large-transposed-vmap.
survey_ops.py has the ops, and survey_grid.py the rest. Linux only.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import ml_dtypes  # noqa: F401 (it teaches NumPy bfloat16)
import numpy as np
from safetensors.numpy import load_file

SECONDS_PER_TIMING = 0.015
# XLA's time is a difference of two timings from Python, which cannot resolve less than this.
RESOLUTION_MS = 0.002
GOOD_RATIO, BAD_RATIO = 1.2, 3.0
# As a share of the largest result. Sums differ in order, and XLA skips roundings between halves.
TOLERANCES = {"f64": 1e-9, "f32": 1e-4, "c64": 1e-4, "f16": 2e-2, "bf16": 1e-1}


@dataclass
class Outcome:
    name: str
    ours_ms: float
    xla_ms: float

    @property
    def ratio(self) -> float:
        return max(self.ours_ms, RESOLUTION_MS) / max(self.xla_ms, RESOLUTION_MS)


class Failure(Exception):
    """plimsoll refused a case, or its results are not XLA's."""


def chosen(name: str, words: list[str]) -> bool:
    return not words or any(all(part in name for part in word.split("+")) for word in words)


def run(command: list[str]) -> dict:
    done = subprocess.run(command, check=False, capture_output=True, text=True)
    if done.returncode != 0:
        raise Failure(" ".join((done.stderr or done.stdout).split())[-200:])
    return json.loads(done.stdout)


def check(case: Path, names: list[str], found: dict[str, np.ndarray]) -> None:
    tolerance = TOLERANCES.get(json.loads((case / "case.json").read_text())["dtype"], 0.0)
    expected = load_file(case / "expected.safetensors")
    for index, name in enumerate(names):
        ours, theirs = found[name], expected[f"result{index}"]
        if np.array_equal(ours, theirs):
            continue
        if theirs.dtype.kind in "biu":
            raise Failure(f"{name} differs in {np.sum(ours != theirs)} elements")
        ours, theirs = ours.astype(complex), theirs.astype(complex)
        limit = tolerance * np.abs(theirs[np.isfinite(theirs)]).max(initial=0)
        if not np.allclose(ours, theirs, 0, limit, equal_nan=True):
            raise Failure(f"{name} differs by {np.abs(ours - theirs).max():.3g}, over {limit:.3g}")


def race(case: Path, binary: Path, rounds: int) -> Outcome:
    command = [str(binary), "run", str(case / "program.mlir"), "--json"]
    command += ["--inputs", str(case / "inputs.safetensors")]
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder) / "found.safetensors"
        report = run([*command, "--repeat", "2", "--output", str(output)])
        check(case, [result["name"] for result in report["results"]], load_file(output))
    repeat = 4 + int(1e3 * SECONDS_PER_TIMING / max(report["step_ms"], RESOLUTION_MS))
    ours_ms = min(run([*command, "--repeat", str(repeat)])["step_ms"] for _ in range(rounds))
    return Outcome(case.name, ours_ms, json.loads((case / "xla.json").read_text())["step_ms"])


def print_table(outcomes: list[Outcome]) -> None:
    print("| row | plimsoll µs | XLA µs | plimsoll/XLA |\n| --- | ---: | ---: | ---: |")
    for row in sorted(outcomes, key=lambda row: -row.ratio):
        times = f"{1e3 * row.ours_ms:.1f} | {1e3 * max(row.xla_ms, 0):.1f}"
        print(f"| {row.name} | {times} | {row.ratio:.2f} |")
    ratios = [row.ratio for row in outcomes]
    good = sum(ratio <= GOOD_RATIO for ratio in ratios) / len(ratios)
    print(
        f"\n{len(ratios)} rows: geometric mean {statistics.geometric_mean(ratios):.2f}, "
        f"{good:.0%} at or below {GOOD_RATIO}, "
        f"{sum(ratio > BAD_RATIO for ratio in ratios)} above {BAD_RATIO:g}"
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", metavar="CASES_DIR", type=Path, help="made if need be, and kept")
    parser.add_argument(
        "words", metavar="WORD", nargs="*", help="only rows with one of these, such as reduce+f64"
    )
    parser.add_argument("--binary", type=Path, default="target/release/plimsoll")
    parser.add_argument("--threads", metavar="N", type=int, help="pin both sides to N cores")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--reuse", action="store_true", help="take XLA's times from the last run")
    args = parser.parse_intermixed_args()
    if args.rounds < 1:
        parser.error("--rounds must be at least 1")
    if not args.binary.exists():
        parser.error(f"{args.binary} does not exist")
    if args.threads is not None:
        cores = sorted(os.sched_getaffinity(0))
        if not 1 <= args.threads <= len(cores):
            parser.error(f"--threads must be from 1 to {len(cores)}")
        os.sched_setaffinity(0, cores[-args.threads :])  # children inherit it

    if not args.reuse:
        xla = [sys.executable, str(Path(__file__).with_name("survey_xla.py")), "time"]
        subprocess.run([*xla, args.cases, *args.words, f"--rounds={args.rounds}"], check=True)
    timed = sorted(path.parent for path in args.cases.glob("*/xla.json"))
    cases = [case for case in timed if chosen(case.name, args.words)]
    if not cases:
        parser.error(f"no row in {args.cases} matches and has a time of XLA's")
    outcomes = []
    for case in cases:
        try:
            outcomes.append(race(case, args.binary.resolve(), args.rounds))
        except Failure as failure:
            print(f"{case.name} failed: {failure}")
    if outcomes:
        print_table(outcomes)
    if failed := len(cases) - len(outcomes):
        print(f"{failed} more failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
