#!/usr/bin/env python3
"""Write some of the conformance cases as bytecode too, each in another version of StableHLO.

    bytecode.py cases/jax-0.10.2

Run it after make.py. Needs jaxlib 0.12.2, which can write all of these versions.
"""

import sys
from pathlib import Path

from jax._src.interpreters.mlir import make_ir_context
from jaxlib.mlir import ir
from jaxlib.mlir.dialects import stablehlo
from jaxlib.mlir.passmanager import PassManager

# The container changed in 0.10, 0.12, 0.14 and 0.15. Later versions renamed ops.
VERSIONS = {
    "windows": "0.9.0",
    "loops": "0.10.0",
    "layout": "0.12.0",
    "reductions": "0.14.0",
    "products": "0.15.0",
    "sorting": "1.0.0",
    "gathers": "1.1.0",
    "scatters": "1.8.0",
    "linear-algebra": "1.15.0",
    "several-platforms": "1.20.0",
    "operations": "1.27.0",
}

# CHLO has no versions, so `jax.export` too writes its ops in terms of StableHLO first.
WITHOUT_CHLO = "chlo-legalize-to-stablehlo, canonicalize, shape-legalize-to-stablehlo, canonicalize"


def main() -> None:
    stablehlo.register_stablehlo_passes()
    for name, version in VERSIONS.items():
        folder = Path(sys.argv[1], name)
        with make_ir_context():
            module = ir.Module.parse((folder / "program.mlir").read_text())
            if "chlo." in str(module):
                PassManager.parse(f"builtin.module(func.func({WITHOUT_CHLO}))").run(
                    module.operation
                )
            # Parsing gave each op the location of its line, which would be most of the file.
            PassManager.parse("builtin.module(strip-debuginfo)").run(module.operation)
            data = stablehlo.serialize_portable_artifact(module, version, True)
        (folder / f"program.{version}.bc").write_bytes(data)


if __name__ == "__main__":
    main()
