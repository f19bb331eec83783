//! Weights as frameworks leave them: Flax's msgpack, Hugging Face's folders, and what is only named.

use std::fs;
use std::path::Path;

use plimsoll_tensor::files::{TensorFile, save};
use plimsoll_tensor::{DType, ErrorKind, Ledger, Limits, Result, TensorType};

const FLAX: &[u8] = include_bytes!("files/flax.msgpack");
const INDEX: &str = "model.safetensors.index.json";

fn open(path: &Path) -> Result<TensorFile> {
    TensorFile::open(path, &Ledger::new(1 << 20), &Limits::default())
}

fn parse(name: &str, bytes: &[u8]) -> Result<TensorFile> {
    TensorFile::from_bytes(name, bytes.to_vec(), &Ledger::new(1 << 20), &Limits::default())
}

/// Each tensor's key, type and numbers.
fn contents(mut file: TensorFile) -> Result<Vec<(String, Vec<f32>)>> {
    let count = file.entries().len();
    let read = |index| {
        let numbers = file.read_as(index, DType::F32)?.as_slice::<f32>()?.to_vec();
        let entry = &file.entries()[index];
        Ok((format!("{} {}", entry.key(), entry.ty()?), numbers))
    };
    (0..count).map(read).collect()
}

#[test]
fn flax_trees_are_read_by_path_and_chunks_are_joined() {
    let counting = Vec::from_iter((0..24_u8).map(f32::from));
    let expected = [
        ("params/layers/0/kernel bf16[2,3,4]", counting.clone()),
        ("params/layers/0/bias i32[0]", vec![]),
        ("params/layers/1/scale f32[]", vec![2.0]),
        ("params/chunked f32[2,3,4]", counting),
        ("step u16[]", vec![300.0]),
    ];
    assert_eq!(
        contents(parse("x", FLAX).unwrap()).unwrap(),
        expected.map(|(key, all)| (key.into(), all))
    );

    // The chunks have 15 elements, so this range is in both.
    let (mut file, mut part) = (parse("x", FLAX).unwrap(), [0.0_f32; 2]);
    file.read_range(3, 14, DType::F32, bytemuck::cast_slice_mut(&mut part)).unwrap();
    assert_eq!(part, [14.0, 15.0]);

    let lone = b"\xc7\x0c\x01\x93\x91\x02\xa4int8\xc4\x02\x07\xff";
    assert_eq!(
        contents(parse("w.msgpack", lone).unwrap()).unwrap(),
        [("w i8[2]".into(), vec![7.0, -1.0])]
    );
}

#[test]
fn msgpack_that_is_cut_extended_or_too_deep_is_refused() {
    for at in 2..FLAX.len() {
        assert!(parse("x", &FLAX[..at]).unwrap_err().to_string().contains("cut short"), "at {at}");
    }
    assert!(parse("x", &[FLAX, b"\n"].concat()).unwrap_err().to_string().contains("1 more bytes"));
    assert_eq!(parse("x", &b"\x81\xa1a".repeat(100)).unwrap_err().kind(), ErrorKind::OverLimit);
}

/// Two shards, both with an `a`, and an index with this `weight_map`.
fn sharded(weight_map: &str) -> tempfile::TempDir {
    let (folder, ty) = (tempfile::tempdir().unwrap(), TensorType::new(DType::U8, [1]));
    save(folder.path().join("1.safetensors"), &[("a", &ty, &[1]), ("b", &ty, &[2])], &[]).unwrap();
    save(folder.path().join("2.safetensors"), &[("a", &ty, &[3])], &[]).unwrap();
    let index = format!(
        "\u{feff}{{\"metadata\": {{\"total_size\": 2}},\r\n\"weight_map\": {weight_map}}}\r\n"
    );
    fs::write(folder.path().join(INDEX), index).unwrap();
    folder
}

#[test]
fn an_index_or_its_folder_gives_each_tensor_from_its_shard() {
    let folder = sharded(r#"{"a": "2.safetensors", "b": "1.safetensors"}"#);
    let expected = [("b u8[1]".into(), vec![2.0]), ("a u8[1]".into(), vec![3.0])];
    for path in [folder.path(), &folder.path().join(INDEX)] {
        assert_eq!(contents(open(path).unwrap()).unwrap(), expected);
    }
    fs::remove_file(folder.path().join(INDEX)).unwrap();
    assert!(
        open(folder.path()).unwrap_err().to_string().contains("with neither model.safetensors")
    );
    fs::rename(folder.path().join("2.safetensors"), folder.path().join("model.safetensors"))
        .unwrap();
    assert_eq!(contents(open(folder.path()).unwrap()).unwrap(), expected[1..]);
}

#[test]
fn a_bad_index_is_refused_with_its_cause() {
    for (weight_map, cause) in [
        (r#"{"a": "../1.safetensors"}"#, "outside the index's folder"),
        (r#"{"a": "/1.safetensors"}"#, "outside the index's folder"),
        (r#"{"a": "3.safetensors"}"#, "3.safetensors"),
        (r#"{"b": "2.safetensors"}"#, "lists `b` in 2.safetensors"),
        (r#"{"a": "model.safetensors.index.json"}"#, "text"),
        (r#"{"a": 1}"#, "not an index of shards"),
    ] {
        let message = open(sharded(weight_map).path()).unwrap_err().to_string();
        assert!(message.contains(INDEX) && message.contains(cause), "{message}");
    }
}

#[test]
fn other_formats_are_named_with_a_way_to_convert_them() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir_all(folder.path().join("100/default")).unwrap();
    fs::write(folder.path().join("100/default/_METADATA"), "{}").unwrap();
    let npy = include_bytes!("files/café au lait.NPY");
    for (outcome, name, advice) in [
        (open(folder.path()), "Orbax", "restore(path)"),
        (open(&folder.path().join("100/default/_METADATA")), "Orbax", "np.savez"),
        (parse("model.eqx", &npy.repeat(2)), "Equinox", "tree_deserialise_leaves"),
        (parse("x", b"\x89HDF\r\n\x1a\n\0\0"), "HDF5", "h5py"),
        (parse("x", b"GGUF\x03\0\0\0"), "GGUF", "GGUFReader"),
        (parse("x.npy.gz", b"\x1f\x8b\x08\0"), "gzip", "gunzip"),
        (parse("x", "\u{feff}größe;b\r\n1,5;2\r\n".as_bytes()), "CSV", "loadtxt"),
        (parse("x", b"\xff\xfe1\0,\0"), "CSV", "loadtxt"),
    ] {
        let error = outcome.unwrap_err();
        let message = error.to_string();
        assert_eq!(error.kind(), ErrorKind::Unsupported);
        assert!(
            message.contains(name) && message.contains(advice) && !message.contains("damaged"),
            "{message}"
        );
    }
}
