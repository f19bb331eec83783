//! Formats that are not read. Each is named, with the Python that converts it.

use std::ffi::OsStr;
use std::fs;
use std::path::Path;

use super::entry::pickled;
use crate::Error;

/// The files by which Orbax marks a checkpoint, in one release or another.
const ORBAX_FILES: [&str; 5] =
    ["_CHECKPOINT_METADATA", "_METADATA", "_sharding", "manifest.ocdbt", "commit_success.txt"];
/// A manager keeps each checkpoint in a folder for its step, and each of its items in another.
const ORBAX_DEPTH: usize = 2;
/// The entries of a folder that are looked into.
const MOST_ENTRIES: usize = 64;

/// Saves every array of `tree` under the name that JAX gives it.
const SAVE_TREE: &str = "np.savez(\"weights.npz\", **{jax.tree_util.keystr(path): leaf for path, leaf \
                         in jax.tree.leaves_with_path(tree)})";

fn refusal(what: &str, advice: &str) -> Error {
    Error::unsupported(format!("this is {what}, which is not read; {advice}"))
}

fn orbax() -> Error {
    let restore = "tree = orbax.checkpoint.StandardCheckpointer().restore(path)";
    refusal("an Orbax checkpoint", &format!("convert it with `{restore}` and `{SAVE_TREE}`"))
}

/// For formats that have no first bytes of their own. Equinox's are those of an npy file.
pub(super) fn by_name(path: &Path) -> Option<Error> {
    if ORBAX_FILES.map(OsStr::new).contains(&path.file_name()?) {
        return Some(orbax());
    }
    let restore = "tree = eqx.filter(eqx.tree_deserialise_leaves(path, model), eqx.is_array)";
    let advice =
        format!("its arrays have no names, so convert it with `{restore}` and `{SAVE_TREE}`");
    path.extension()?.eq_ignore_ascii_case("eqx").then(|| refusal("a file of Equinox's", &advice))
}

/// For a folder that holds no model that can be read.
pub(super) fn by_folder(folder: &Path) -> Option<Error> {
    fn is_orbax(folder: &Path, depth: usize) -> bool {
        let inside = || fs::read_dir(folder).into_iter().flatten().flatten().take(MOST_ENTRIES);
        ORBAX_FILES.iter().any(|name| folder.join(name).exists())
            || (depth > 0 && inside().any(|entry| is_orbax(&entry.path(), depth - 1)))
    }
    is_orbax(folder, ORBAX_DEPTH).then(orbax)
}

/// For a file that begins with `start`, and is of no format that can be read.
pub(super) fn by_content(start: &[u8]) -> Error {
    let is_text = |byte: &u8| !byte.is_ascii_control() || byte.is_ascii_whitespace();
    match start {
        [] => Error::invalid("the file is empty"),
        // The opcode that gives a pickle's protocol, and the protocols that have it.
        [0x80, 2..=5, ..] => pickled(),
        _ if start.starts_with(b"version https://git-lfs") => {
            Error::invalid("this is a Git LFS pointer: fetch the file with `git lfs pull`")
        }
        [0x1f, 0x8b, ..] => refusal("a gzip file", "unpack it with `gunzip` first"),
        [0x89, b'H', b'D', b'F', ..] => refusal(
            "an HDF5 file",
            "convert it with `f = h5py.File(path)` and `np.savez(\"weights.npz\", name=f[\"name\"], …)`",
        ),
        [b'G', b'G', b'U', b'F', ..] => refusal(
            "a GGUF file",
            "use the model's safetensors, or convert it with `np.savez(\"weights.npz\", **{t.name: \
             gguf.dequantize(t.data, t.tensor_type) for t in gguf.GGUFReader(path).tensors})`",
        ),
        // Those two are the byte-order marks of UTF-16, which has zero bytes in its text.
        _ if matches!(start, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) || start.iter().all(is_text) => {
            refusal(
                "text, such as CSV",
                "convert a table with `np.save(\"x.npy\", np.loadtxt(path, delimiter=\",\", \
             dtype=\"float32\"))`, adding `skiprows=1` if it has a heading",
            )
        }
        _ => Error::invalid("not a safetensors, npy, npz or msgpack file"),
    }
}
