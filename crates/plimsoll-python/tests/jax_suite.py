#!/usr/bin/env python3
"""Runs JAX's own tests on plimsoll, from a checkout of the release that is installed.

Each test that fails is then run on XLA, and counts only if it passes there. Those that cannot apply
are in `inapplicable.txt`. It needs pytest, absl-py and hypothesis, and resumes where it was stopped.
"""

import argparse
import collections
import fnmatch
import os
import subprocess
import sys
from pathlib import Path

from record import STARTED, Record

HERE = Path(__file__).resolve().parent
FILES = [
    *["api", "fft", "lax", "lax_autodiff", "lax_control_flow", "lax_numpy", "lax_numpy_indexing"],
    *["lax_numpy_operators", "lax_numpy_reducers", "lax_scipy_special_functions", "lax_vmap"],
    *["linalg", "nn", "random_lax", "scipy_stats"],
]
COLUMNS = ["passed", "failed", "crashed", "inapplicable", "XLA fails", "skipped", "not run"]


def run_file(
    options: argparse.Namespace, name: str, platforms: str, record: Path, *flags: str
) -> None:
    """Runs the tests that `record` lacks. After a crash it goes on from the next one."""
    command = [sys.executable, "-P", "-m", "pytest", f"tests/{name}_test.py", "-q", "--tb=no"]
    command += [
        "--noconftest",
        "--assert=plain",
        "-p",
        "no:cacheprovider",
        "-p",
        "jax_suite_plugin",
    ]
    command += [f"--record={record}", f"--share={options.share}", *flags]
    environment = os.environ | {"JAX_PLATFORMS": platforms, "PYTHONPATH": str(HERE)}
    while True:
        crashes = len(Record(record).named(STARTED))
        done = subprocess.run(
            command,
            cwd=options.checkout,
            env=environment,
            capture_output=True,
            text=True,
            check=False,
        )
        # pytest's statuses for tests that passed, tests that failed, and no tests.
        if done.returncode in (0, 1, 5):
            return
        if len(Record(record).named(STARTED)) == crashes:
            sys.exit(f"{name}_test.py cannot be run:\n{done.stdout}{done.stderr}")


def forget(path: Path, *outcomes: str) -> None:
    record = Record(path)
    for name in record.named(*outcomes):
        record.add(name, "not run")


def count(ours: Record, xla: Record) -> collections.Counter[str]:
    """How many tests belong in each column. It prints those that fail."""
    lines = (HERE / "inapplicable.txt").read_text().splitlines()
    inapplicable = [line for line in lines if line and not line.startswith("#")]
    counts = collections.Counter[str]()
    for name, (outcome, detail) in ours.entries.items():
        if outcome == STARTED:
            outcome = "crashed"
        elif outcome == "failed" and name in xla.named("failed", STARTED):
            outcome = "XLA fails"
        elif outcome == "failed" and any(fnmatch.fnmatch(name, it) for it in inapplicable):
            outcome = "inapplicable"
        if outcome in ("failed", "crashed"):
            print(f"{outcome}: {name}: {detail[:200]!r}", file=sys.stderr)
        counts[outcome] += 1
    return counts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path, help="a checkout of jax-ml/jax")
    parser.add_argument("records", type=Path, help="a folder to keep the outcomes in")
    parser.add_argument("files", nargs="*", default=FILES, help="such as lax, for lax_test.py")
    parser.add_argument("--share", type=float, default=1, help="run this share, drawn at random")
    parser.add_argument("--retry", action="store_true", help="run the recorded failures again")
    parser.add_argument("--count", action="store_true", help="run nothing, and print the table")
    options = parser.parse_args()
    options.records.mkdir(parents=True, exist_ok=True)

    rows = {}
    for name in options.files:
        ours, xla = (options.records.resolve() / f"{name}.{side}" for side in ("plimsoll", "xla"))
        if options.retry:
            forget(ours, "failed", STARTED)
        if not options.count:
            run_file(options, name, "plimsoll,cpu", ours)
            if set(Record(ours).named("failed")) - set(Record(xla).entries):
                run_file(options, name, "cpu", xla, f"--failures-of={ours}")
        rows[f"`{name}_test`"] = count(Record(ours), Record(xla))
    rows["all"] = total = sum(rows.values(), collections.Counter())

    print("| File |", " | ".join(COLUMNS), "|\n|---|" + "---:|" * len(COLUMNS))
    for name, counts in rows.items():
        print(f"| {name} |", " | ".join(f"{counts[column]:,}" for column in COLUMNS), "|")
    return int(total["failed"] + total["crashed"] > 0)


if __name__ == "__main__":
    sys.exit(main())
