#!/usr/bin/env python3
"""Step an ONNX model on a case's inputs, in f32, and print the figures as JSON.

It fails if the result is not the case's. Neither runtime is allowed to send telemetry.
"""

import argparse
import json
import os
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

Step = Callable[[dict[str, np.ndarray]], np.ndarray]
Loader = Callable[[Path, int], Step]


def onnx_runtime() -> Loader:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()

    def load(model: Path, threads: int) -> Step:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        return lambda inputs: session.run(None, inputs)[0]

    return load


def open_vino() -> Loader:
    # Importing OpenVINO reports itself, unless this package seems to be missing.
    sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]
    import openvino

    def load(model: Path, threads: int) -> Step:
        # Left alone, it computes in bf16 on a CPU that can.
        settings = {
            "INFERENCE_PRECISION_HINT": "f32",
            "PERFORMANCE_HINT": "LATENCY",
            "INFERENCE_NUM_THREADS": threads,
        }
        request = openvino.Core().compile_model(model, "CPU", settings).create_infer_request()
        return lambda inputs: request.infer(inputs, share_inputs=True, share_outputs=True)[0]

    return load


def main() -> None:
    runtimes = {"ONNX Runtime": onnx_runtime, "OpenVINO": open_vino}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runtime", choices=runtimes)
    parser.add_argument("case", type=Path)
    parser.add_argument("model", type=Path)
    parser.add_argument("--repeat", type=int, default=5)
    args = parser.parse_args()
    load, inputs = runtimes[args.runtime](), load_file(args.case / "inputs.safetensors")

    start = time.perf_counter()
    step = load(args.model, len(os.sched_getaffinity(0)))
    load_ms = 1e3 * (time.perf_counter() - start)

    def step_ms() -> float:
        start = time.perf_counter()
        step(inputs)
        return 1e3 * (time.perf_counter() - start)

    figures = {
        "load_ms": load_ms,
        "first_run_ms": step_ms(),
        "step_ms": statistics.median(step_ms() for _ in range(args.repeat)),
    }
    limits = json.loads((args.case / "case.json").read_text())
    found, expected = step(inputs), load_file(args.case / "expected.safetensors")["result0"]
    if not np.allclose(found, expected, limits["rtol"], limits["atol"]):
        sys.exit(f"its result differs by up to {np.abs(found - expected).max():.3g}")
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
