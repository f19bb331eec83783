"""Write the files in this folder, as NumPy, Flax and the safetensors package write them."""

import zipfile
from pathlib import Path

import ml_dtypes
import numpy as np
from flax import serialization
from safetensors.numpy import save_file

HERE = Path(__file__).parent


def main() -> None:
    counting = np.arange(24, dtype=np.float32).reshape(2, 3, 4)
    arrays: dict[str, np.ndarray] = {
        "plain": counting,
        "fortran": np.asfortranarray(counting),
        "big": counting.astype(">f4"),
        "big_fortran_f64": np.asfortranarray(counting.astype(">f8")),
        "big_complex": np.array([1 + 2j], dtype=">c8"),
        "bf16": counting.astype(ml_dtypes.bfloat16),
        "scalar": np.array(7, dtype=np.int64),
        "empty": np.zeros((3, 0), dtype=np.float32),
        "größe": np.array([True, False]),
        "text": np.array(["a"]),
        "pickled": np.array({"a": 1}, dtype=object),
    }
    np.savez(HERE / "stored.npz", allow_pickle=True, **arrays)
    long = np.asfortranarray(np.arange(9000, dtype=np.int32).reshape(90, 100) % 251)
    np.savez_compressed(HERE / "compressed.npz", allow_pickle=True, long=long, **arrays)
    with (HERE / "café au lait.NPY").open("wb") as file:
        np.lib.format.write_array(file, counting, version=(2, 0))
    save_file({"plain": counting}, HERE / "metadata.safetensors", metadata={"format": "flax"})
    # With this limit `counting` is cut into chunks, as an array of over 1 GiB is.
    serialization.MAX_CHUNK_SIZE = 60
    layers = [{"kernel": arrays["bf16"], "bias": np.zeros(0, "i4")}, {"scale": np.float32(2)}]
    tree = {"params": {"layers": layers, "chunked": counting}, "step": 300, "name": "a", "tx": None}
    (HERE / "flax.msgpack").write_bytes(serialization.to_bytes(tree))
    # With these limits a small archive gets the directory that one over 4 GiB has.
    zipfile.ZIP64_LIMIT = zipfile.ZIP_FILECOUNT_LIMIT = 0  # type: ignore[misc]
    np.savez(HERE / "zip64.npz", first=counting, plain=counting)


if __name__ == "__main__":
    main()
