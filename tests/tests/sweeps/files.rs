//! Tensor files of every format, whole and damaged.

use std::error::Error;
use std::fs;
use std::hint::black_box;
use std::io::{self, Write};

use plimsoll_tensor::files::{self, AtomicFile, TensorFile};
use plimsoll_tensor::{DType, Ledger, Limits, Result, TensorType, Watch};
use plimsoll_tests::noise;

use super::{path, sweep};

/// Reads every tensor in every way, and says how many could be read.
fn read_all(file: Result<TensorFile>, conversions: &[DType]) -> usize {
    let Ok(mut file) = file else { return 0 };
    black_box((file.bytes(), file.metadata("format"), file.all_metadata().count()));
    let count = file.entries().len();
    let mut read = |index| -> Result<()> {
        let mut tensor = file.read(index)?;
        let dtype = tensor.ty().dtype();
        assert_eq!(file.find(file.entries()[index].key()), Some(index));
        file.verify(index, Watch::never())?;
        file.read_into(index, dtype, tensor.bytes_mut())?;
        if file.entries()[index].has_ranges() {
            file.read_range(index, 0, dtype, tensor.bytes_mut())?;
        }
        // Some are refused, such as from complex to real.
        conversions.iter().for_each(|&dtype| drop(file.read_as(index, dtype)));
        Ok(())
    };
    (0..count).filter(|&index| read(index).is_ok()).count()
}

pub(crate) fn reading() {
    let names = [
        "café au lait.NPY",
        "compressed.npz",
        "flax.msgpack",
        "metadata.safetensors",
        "stored.npz",
        "zip64.npz",
    ];
    for name in names {
        let path = path("crates/plimsoll-tensor/tests/files").join(name);
        let (bytes, limits) = (fs::read(&path).unwrap(), Limits::default());
        sweep(&format!("reading {name}"), Ledger::unlimited, |ledger| {
            assert!(read_all(TensorFile::open(&path, ledger, &limits), DType::ALL) > 0);
            let missing = TensorFile::open(path.with_extension("missing"), ledger, &limits);
            let missing = missing.unwrap_err();
            assert!(
                missing.io_kind() == Some(io::ErrorKind::NotFound) && missing.source().is_some()
            );
            for at in (0..bytes.len()).step_by(bytes.len() / 40) {
                let mut flipped = bytes.clone();
                flipped[at] ^= 0x11;
                for damaged in [flipped, bytes[..at].to_vec()] {
                    read_all(TensorFile::from_bytes("damaged", damaged, ledger, &limits), &[]);
                }
            }
            assert_eq!(ledger.usage().total(), 0);
        });
    }
}

pub(crate) fn other_kinds_of_file() {
    let with_header = |json: &str| [&json.len().to_le_bytes(), json.as_bytes()].concat();
    let files = [
        (b"\x80\x04\x95 a pickle".to_vec(), "pickle"),
        (b"GGUF".to_vec(), "GGUF"),
        (with_header(r#"{"x": 1}"#), "`dtype`"),
        ([with_header("{}"), vec![0]].concat(), "more bytes"),
    ];
    sweep("other kinds of file", Ledger::unlimited, |ledger| {
        for (bytes, phrase) in &files {
            let open = || TensorFile::from_bytes("file", bytes.clone(), ledger, &Limits::default());
            let error = open().unwrap_err();
            assert!(error.to_string().contains(phrase) && error == open().unwrap_err(), "{error}");
        }
    });

    let (model, orbax) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let (index, bad) =
        (model.path().join("model.safetensors.index.json"), model.path().join("bad.json"));
    fs::copy(
        path("crates/plimsoll-tensor/tests/files/metadata.safetensors"),
        model.path().join("1"),
    )
    .unwrap();
    fs::write(index, r#"{"metadata": {}, "weight_map": {"plain": "1"}}"#).unwrap();
    fs::write(&bad, "[]").unwrap();
    fs::create_dir_all(orbax.path().join("1/_METADATA")).unwrap();
    sweep("folders of models", Ledger::unlimited, |ledger| {
        let open = |path| TensorFile::open(path, ledger, &Limits::default());
        assert_eq!(
            [model.path(), orbax.path(), &bad].map(|path| read_all(open(path), &[])),
            [1, 0, 0]
        );
    });
}

pub(crate) fn writing() {
    let folder = tempfile::tempdir().unwrap();
    for extension in ["safetensors", "npz", "npy"] {
        let path = folder.path().join("tensors").with_extension(extension);
        sweep(&format!("writing {extension}"), Ledger::unlimited, |ledger| {
            let mut saved = 0;
            for &dtype in DType::ALL {
                let ty = TensorType::new(dtype, [2, 3]);
                let bytes = Vec::from_iter(noise(1, ty.bytes()).iter().map(|byte| byte & 1));
                // Not every format holds every type.
                if files::save(&path, &[("x", &ty, &bytes)], &[("format", "flax")]).is_ok() {
                    let file = TensorFile::open(&path, ledger, &Limits::default());
                    assert_eq!(read_all(file, &[DType::F32, DType::I64, DType::C64]), 1);
                    saved += 1;
                }
            }
            assert!(saved > 10);

            let ty = TensorType::scalar(DType::U8);
            let one = ("x", &ty, &[1][..]);
            files::save(&path, &[one, one], &[]).unwrap_err();
            files::save(&path, &[("x", &ty, &[])], &[]).unwrap_err();
            files::save(path.with_extension("txt"), &[one], &[]).unwrap_err();
            files::save(folder.path().join("missing").join(path.file_name().unwrap()), &[one], &[])
                .unwrap_err();
            AtomicFile::create(folder.path()).unwrap_err();
            AtomicFile::probe(&path).unwrap();
            assert!(!AtomicFile::is_standard_output(&path));
            let full = |file: &mut AtomicFile| {
                file.write_all(b"never committed").and(Err(io::ErrorKind::StorageFull.into()))
            };
            AtomicFile::write_with(&path, full).unwrap_err();
        });
    }
}
