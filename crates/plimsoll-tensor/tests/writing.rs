//! Saved tensors come back as they were, and a file appears whole or not at all.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use plimsoll_tensor::files::{AtomicFile, Format, TensorFile, save};
use plimsoll_tensor::{DType, ErrorKind, Ledger, Limits, TensorType};
use tempfile::tempdir;

fn names_in(folder: &Path) -> Vec<String> {
    let name = |entry: io::Result<fs::DirEntry>| entry.unwrap().file_name().into_string().unwrap();
    fs::read_dir(folder).unwrap().map(name).collect()
}

#[test]
fn every_type_and_rank_comes_back() {
    let folder = tempdir().unwrap();
    for (name, lacks) in
        [("é 1.SafeTensors", DType::C128), ("a.npz", DType::BF16), ("a['\"ü'].npy", DType::BF16)]
    {
        let path = folder.path().join(name);
        for &dtype in DType::ALL.iter().filter(|&&dtype| dtype != lacks) {
            let is_numpy = lacks == DType::BF16;
            if dtype.is_storage_only() && !is_numpy && dtype.spellings().safetensors.is_none() {
                continue;
            }
            // safetensors has no room for half a byte.
            let first = if dtype.is_sub_byte() && !is_numpy { 2 } else { 0 };
            for shape in &[&[][..], &[5], &[2, 0], &[2, 3]][first..] {
                let ty = TensorType::new(dtype, shape);
                let bytes: Vec<_> = (0..ty.bytes()).map(|i| u8::from(i % 3 == 1)).collect();
                save(&path, &[("a['\"ü']", &ty, &bytes)], &[("step", "3")]).unwrap();
                let mut file =
                    TensorFile::open(&path, &Ledger::unlimited(), &Limits::default()).unwrap();
                let index = file.find("a['\"ü']").unwrap();
                assert!(file.entries()[index].holds(dtype));
                let tensor = file.read_as(index, dtype).unwrap();
                assert_eq!((tensor.ty(), tensor.bytes()), (&ty, &bytes[..]));
                assert_eq!(file.metadata("step"), (lacks == DType::C128).then_some("3"));
            }
        }
    }
    assert_eq!(names_in(folder.path()).len(), 3);
}

#[test]
fn a_format_that_cannot_hold_the_tensors_names_one_that_can() {
    let refusal = |path: &str, tensors: &[(&str, DType)]| {
        Format::for_output(path, tensors.iter().copied()).unwrap_err().to_string()
    };
    assert!(refusal("a.npz", &[("x", DType::BF16)]).ends_with(".safetensors can"));
    assert!(refusal("a.safetensors", &[("x", DType::C128)]).ends_with(".npz can"));
    assert!(refusal("a.npy", &[("x", DType::F32), ("y", DType::F32)]).contains("use .npz"));
    assert!(refusal("a.csv", &[]).contains("must end in"));
}

#[test]
fn a_failure_keeps_the_earlier_file() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("out");
    fs::write(&path, "earlier").unwrap();
    let failed = AtomicFile::write_with(&path, |file| {
        file.write_all(&[0; 100_000])?;
        Err(io::ErrorKind::StorageFull.into())
    });
    assert_eq!(failed.unwrap_err().kind(), ErrorKind::Io);
    assert_eq!(fs::read_to_string(&path).unwrap(), "earlier");
    assert_eq!(names_in(folder.path()), ["out"]);
    assert!(AtomicFile::create(folder.path().join("missing/out")).is_err());
    assert!(AtomicFile::create(folder.path()).is_err());
}

#[test]
fn two_writers_do_not_mix() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("out");
    let [mut first, mut second] = [(); 2].map(|()| AtomicFile::create(&path).unwrap());
    first.write_all(b"the first").unwrap();
    second.write_all(b"second").unwrap();
    first.commit().unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), "the first");
    second.commit().unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), "second");
}

#[cfg(unix)]
#[test]
fn a_killed_writers_temporary_file_is_taken_over_and_a_link_is_followed() {
    let folder = tempdir().unwrap();
    let [path, link, draft] =
        ["out", "link", ".out.0.partial"].map(|name| folder.path().join(name));
    fs::write(&path, "earlier").unwrap();
    fs::write(&draft, "what a killed process left").unwrap();
    std::os::unix::fs::symlink(&path, &link).unwrap();
    AtomicFile::write_with(&link, |file| file.write_all(b"new")).unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), "new");
    assert!(link.is_symlink() && !draft.exists());
}

#[cfg(unix)]
#[test]
fn a_link_to_nothing_is_followed_and_a_loop_is_refused() {
    let folder = tempdir().unwrap();
    let [path, link, circle] = ["out", "link", "circle"].map(|name| folder.path().join(name));
    std::os::unix::fs::symlink("out", &link).unwrap();
    std::os::unix::fs::symlink("circle", &circle).unwrap();
    AtomicFile::write_with(&link, |file| file.write_all(b"new")).unwrap();
    assert!(link.is_symlink() && fs::read_to_string(&path).unwrap() == "new");
    assert!(AtomicFile::create(&circle).unwrap_err().to_string().contains("loop"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_descriptor_is_added_to_under_any_name_and_never_replaced() {
    use std::os::fd::AsRawFd;
    let folder = tempdir().unwrap();
    let [log, link] = ["log", "link"].map(|name| folder.path().join(name));
    fs::write(&log, "earlier").unwrap();
    let open = fs::File::options().append(true).open(&log).unwrap();
    let name = |folder: &str, file: &fs::File| format!("{folder}/{}", file.as_raw_fd());
    std::os::unix::fs::symlink(name("/dev/fd", &open), &link).unwrap();
    for path in [name("/dev/fd", &open).into(), name("/proc/self/fd", &open).into(), link] {
        AtomicFile::probe(&path).unwrap();
        AtomicFile::write_with(&path, |file| file.write_all(b"+")).unwrap();
    }
    let input = fs::File::open(&log).unwrap();
    assert!(AtomicFile::create(name("/dev/fd", &input)).is_err());
    assert_eq!(fs::read_to_string(&log).unwrap(), "earlier+++");
}

#[cfg(target_os = "linux")]
#[test]
fn every_format_can_be_written_to_a_pipe() {
    use std::io::Read;
    use std::os::fd::AsRawFd;
    let (folder, ty) = (tempdir().unwrap(), TensorType::new(DType::U8, [3]));
    for name in ["a.npz", "a.npy", "a.safetensors"] {
        let ((mut reader, writer), path) = (io::pipe().unwrap(), folder.path().join(name));
        std::os::unix::fs::symlink(format!("/dev/fd/{}", writer.as_raw_fd()), &path).unwrap();
        save(&path, &[("a", &ty, &[1, 2, 3])], &[]).unwrap();
        drop(writer);
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).unwrap();
        let file = TensorFile::from_bytes(name, bytes, &Ledger::unlimited(), &Limits::default());
        assert_eq!(file.unwrap().read(0).unwrap().bytes(), [1, 2, 3]);
    }
}
