#!/usr/bin/env python3
"""Time plimsoll against XLA:CPU on the cases that make.py wrote, once its results match.

MiniLM and ResNet-18 are also timed on ONNX Runtime and OpenVINO.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from dataclasses import asdict, dataclass, field
from pathlib import Path

import process
from check import mismatch

WIDE = "--xla_cpu_prefer_vector_width=512"
NO_YNN = "--xla_cpu_experimental_ynn_fusion_type="  # YNNPACK fusions make nbody-step far slower
XLA_FLAGS = ["", WIDE, f"{WIDE} {NO_YNN}"]
PEERS = ["ONNX Runtime", "OpenVINO"]
CASES_WITH_PEERS = ["minilm", "resnet18"]


@dataclass
class Entrant:
    side: str
    command: list[str]
    xla_flags: str = ""


@dataclass
class Figures:
    step_ms: float
    load_ms: float  # for XLA, compiling
    first_run_ms: float
    planned_bytes: int  # plimsoll's bound_bytes, XLA's temp_bytes, and 0 for the peers
    peak_rss_bytes: int
    xla_flags: str


@dataclass
class Row:
    name: str
    best: dict[str, Figures] = field(default_factory=dict)  # by side
    failed: dict[str, str] = field(default_factory=dict)  # by side

    @property
    def ratio(self) -> float | None:
        return self.ratio_to(["XLA"])

    def ratio_to(self, rivals: list[str]) -> float | None:
        """plimsoll's step over that of the fastest rival, if none of them failed."""
        if not all(side in self.best for side in ["plimsoll", *rivals]):
            return None
        return self.best["plimsoll"].step_ms / min(self.best[side].step_ms for side in rivals)


def script(name: str, *arguments: str | Path) -> list[str]:
    return [sys.executable, str(Path(__file__).with_name(name)), *map(str, arguments)]


def entrants(case: Path, binary: Path | None, threads: int | None, scratch: Path) -> list[Entrant]:
    repeat = ["--repeat", str(json.loads((case / "case.json").read_text())["repeat"])]
    rivals = [Entrant("XLA", script("xla.py", case, *repeat), flags) for flags in XLA_FLAGS]
    if case.name in CASES_WITH_PEERS:
        model = scratch / "model.onnx"
        subprocess.run(script("to_onnx.py", case, model), check=True)
        rivals += [Entrant(peer, script("peer.py", peer, case, model, *repeat)) for peer in PEERS]
    if binary is None:
        return rivals
    command = [str(binary.resolve()), "run", str(case / "program.mlir"), *repeat, "--json"]
    command += ["--inputs", str(case / "inputs.safetensors")]
    if (case / "weights.safetensors").exists():
        command += ["--weights", str(case / "weights.safetensors")]
    if threads:
        command += ["--threads", str(threads)]
    return [Entrant("plimsoll", command), *rivals]


def measure(entrant: Entrant) -> Figures | str:
    """The figures of one fresh process, or why there are none."""
    done = process.run(entrant.command, {"XLA_FLAGS": entrant.xla_flags})
    if done.status != 0:
        return f"exit {done.status}: {' '.join((done.stderr or done.stdout).split())[-200:]}"
    is_xla = entrant.side == "XLA"
    try:
        report = json.loads(done.stdout)
        figures = Figures(
            float(report["step_ms"]),
            float(report["compile_ms" if is_xla else "load_ms"]),
            float(report["first_run_ms"]),
            int(report.get("temp_bytes" if is_xla else "bound_bytes", 0)),
            done.peak_rss_bytes,
            entrant.xla_flags,
        )
    except (ValueError, KeyError, TypeError) as error:
        return f"unreadable report: {error!r}"
    return figures if figures.step_ms > 0 else f"step_ms is {figures.step_ms}"


def race(case: Path, runners: list[Entrant], rounds: int) -> Row:
    name, row = case.name, Row(case.name)
    if runners[0].side == "plimsoll" and (fault := mismatch(case, runners[0].command)):
        print(f"{name}: plimsoll is wrong: {fault}", file=sys.stderr)
        row.failed["plimsoll"] = fault
    for number in range(rounds):
        for entrant in runners[:: -1 if number % 2 else 1]:
            if entrant.side in row.failed:
                continue
            figures = measure(entrant)
            if isinstance(figures, str):
                print(f"{name}: {entrant.side} failed: {figures}", file=sys.stderr)
                row.failed[entrant.side] = figures
                row.best.pop(entrant.side, None)
            elif figures.step_ms <= row.best.get(entrant.side, figures).step_ms:
                row.best[entrant.side] = figures
    return row


def summary(rows: list[Row]) -> dict[str, float | str]:
    ratios = {row.name: row.ratio for row in rows if row.ratio}
    if not ratios:
        return {}
    worst = max(ratios, key=ratios.__getitem__)
    mean = statistics.geometric_mean(ratios.values())
    return {"geometric_mean": mean, "worst_ratio": ratios[worst], "worst_case": worst}


def cells(row: Row, rivals: list[str], has_plimsoll: bool) -> dict[str, str]:
    sides = ["plimsoll", *rivals] if has_plimsoll else rivals
    columns = {
        "step ms": lambda f: f"{f.step_ms:.4g}",
        "start-up ms": lambda f: f"{f.load_ms + f.first_run_ms:.1f}",
        "peak RSS MiB": lambda f: f"{f.peak_rss_bytes / 2**20:.1f}",
    }
    line = {"case": row.name}
    for title, show in columns.items():
        for side in sides:
            line[f"{side} {title}"] = show(row.best[side]) if side in row.best else "failed"
        if title == "step ms" and has_plimsoll:
            ratio, best = row.ratio_to(rivals), rivals[0] if len(rivals) == 1 else "faster"
            line[f"plimsoll/{best}"] = f"{ratio:.3g}" if ratio else "-"
    return line


def print_table(rows: list[Row], rivals: list[str], has_plimsoll: bool) -> None:
    lines = [cells(row, rivals, has_plimsoll) for row in rows]
    rule = ["---"] + ["---:"] * (len(lines[0]) - 1)
    for line in [list(lines[0]), rule, *(list(line.values()) for line in lines)]:
        print(f"| {' | '.join(line)} |")


def print_report(rows: list[Row], has_plimsoll: bool) -> None:
    print_table(rows, ["XLA"], has_plimsoll)
    verdict = "No step ratio"
    if totals := summary(rows):
        verdict = "Step ratio: geometric mean {geometric_mean:.3g}, worst {worst_ratio:.3g}"
        verdict = f"{verdict.format(**totals)} ({totals['worst_case']})"
    failed = sum(bool(row.failed) for row in rows)
    print(f"\n{verdict}" + (f"; {failed} of {len(rows)} cases failed" if failed else ""))
    if with_peers := [row for row in rows if row.name in CASES_WITH_PEERS]:
        print()
        print_table(with_peers, PEERS, has_plimsoll)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", metavar="CASES_DIR", type=Path)
    parser.add_argument("names", metavar="NAME", nargs="*")
    parser.add_argument("--binary", type=Path, default="target/release/plimsoll")
    parser.add_argument("--threads", metavar="N", type=int, help="pin both sides to N cores")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--json", action="store_true")
    args = parser.parse_intermixed_args()

    found = sorted(path.parent.name for path in args.cases.glob("*/case.json"))
    if missing := [name for name in args.names if name not in found]:
        parser.error(f"not in {args.cases}: {', '.join(missing)}")
    if not found:
        parser.error(f"no cases in {args.cases}")
    if args.rounds < 1:
        parser.error("--rounds must be at least 1")
    if args.threads is not None:
        cores = sorted(os.sched_getaffinity(0))
        if not 1 <= args.threads <= len(cores):
            parser.error(f"--threads must be from 1 to {len(cores)}")
        os.sched_setaffinity(0, cores[-args.threads :])  # children inherit it
    binary = args.binary if args.binary.exists() else None
    if binary is None:
        print(f"{args.binary} does not exist: timing XLA alone", file=sys.stderr)

    with tempfile.TemporaryDirectory() as scratch:
        rows = [
            race(case, entrants(case, binary, args.threads, Path(scratch)), args.rounds)
            for case in (args.cases / name for name in args.names or found)
        ]
    if args.json:
        cases = [
            asdict(row) | {"ratio": row.ratio, "peer_ratio": row.ratio_to(PEERS)} for row in rows
        ]
        print(json.dumps({"cases": cases, **summary(rows)}, indent=2))
    else:
        print_report(rows, binary is not None)
    return 1 if any(row.failed for row in rows) else 0


if __name__ == "__main__":
    sys.exit(main())
