//! Tensor files as people bring them. `files/make.py` wrote those on disk.

use std::path::Path;

use plimsoll_tensor::files::TensorFile;
use plimsoll_tensor::{
    Bool, C64, DType, Element, ErrorKind, Ledger, Limits, Result, Tensor, Watch, bf16, f16,
};

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files").join(name)).unwrap()
}

fn parse(name: &str, bytes: Vec<u8>) -> Result<TensorFile> {
    TensorFile::from_bytes(name, bytes, &Ledger::new(1 << 20), &Limits::default())
}

fn open(name: &str) -> TensorFile {
    parse(name, fixture(name)).unwrap()
}

fn read(file: &mut TensorFile, key: &str) -> Result<Tensor> {
    file.read(file.find(key).unwrap())
}

fn read_all(bytes: Vec<u8>) -> Result<Vec<Tensor>> {
    let mut file = parse("x", bytes)?;
    (0..file.entries().len()).map(|index| file.read(index)).collect()
}

fn counting() -> Vec<f32> {
    (0..24_u8).map(f32::from).collect()
}

fn npy(descr: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': {descr}, 'fortran_order': False, 'shape': {shape}, }}\n");
    [b"\x93NUMPY\x01\0", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data].concat()
}

fn safetensors(header: &str, data: &[u8]) -> Vec<u8> {
    [&(header.len() as u64).to_le_bytes(), header.as_bytes(), data].concat()
}

#[test]
fn every_numpy_layout_reads_as_row_major() {
    for name in ["stored.npz", "compressed.npz"] {
        let file = &mut open(name);
        for key in ["plain", "fortran", "big", "big_fortran_f64", "bf16"] {
            let tensor = file.read_as(file.find(key).unwrap(), DType::F32).unwrap();
            assert_eq!(tensor.ty().shape(), [2, 3, 4], "{key}");
            assert_eq!(tensor.as_slice::<f32>().unwrap(), counting(), "{key}");
        }
        assert_eq!(read(file, "bf16").unwrap().ty().dtype(), DType::BF16);
        assert_eq!(read(file, "empty").unwrap().ty().shape(), [3, 0]);
        let scalar = read(file, "scalar").unwrap();
        assert_eq!((scalar.ty().rank(), scalar.as_slice::<i64>().unwrap()), (0, &[7][..]));
        let complex = read(file, "big_complex").unwrap();
        assert_eq!(complex.as_slice::<C64>().unwrap(), [C64 { re: 1.0, im: 2.0 }]);
        assert_eq!(read(file, "größe").unwrap().bytes(), [1, 0]);
    }
}

#[test]
fn fortran_order_carries_across_chunks() {
    let long = read(&mut open("compressed.npz"), "long").unwrap();
    assert_eq!(long.as_slice::<i32>().unwrap(), (0..9000).map(|i| i % 251).collect::<Vec<_>>());
}

#[test]
fn each_container_is_told_by_its_content() {
    let keys = [
        ("zip64.npz", "plain"),
        ("café au lait.NPY", "café au lait"),
        ("metadata.safetensors", "plain"),
    ];
    for (name, key) in keys {
        assert_eq!(read(&mut open(name), key).unwrap().as_slice::<f32>().unwrap(), counting());
    }
    assert_eq!(open("metadata.safetensors").metadata("format"), Some("flax"));
}

#[test]
fn pickles_and_text_are_refused_by_key() {
    let file = &mut open("stored.npz");
    let pickled = read(file, "pickled").unwrap_err();
    assert_eq!(pickled.kind(), ErrorKind::Unsupported);
    assert!(pickled.to_string().starts_with("stored.npz: `pickled`: it holds pickled"));
    assert!(read(file, "text").unwrap_err().to_string().contains("type 'U1'"));
}

#[test]
fn ranges_are_read_and_converted() {
    for name in ["stored.npz", "metadata.safetensors"] {
        let mut file = open(name);
        let (index, mut part) = (file.find("plain").unwrap(), [0_i16; 3]);
        let bytes = bytemuck::cast_slice_mut(&mut part);
        assert!(file.read_range(index, 22, DType::I16, bytes).is_err());
        file.read_range(index, 21, DType::I16, bytes).unwrap();
        assert_eq!(part, [21, 22, 23]);
    }
    for (name, key) in [("stored.npz", "fortran"), ("compressed.npz", "plain")] {
        let mut file = open(name);
        let refusal = file.read_range(file.find(key).unwrap(), 0, DType::F32, &mut [0; 4]);
        assert_eq!(refusal.unwrap_err().kind(), ErrorKind::Unsupported);
    }
}

#[test]
fn a_cast_rounds_floats_and_changes_nothing_else() {
    fn cast<T: Element>(descr: &str, bytes: &[u8]) -> Result<T> {
        let mut file = parse("x", npy(descr, "()", bytes))?;
        Ok(file.read_as(0, T::DTYPE)?.as_slice()?[0])
    }
    fn float<T: Element>(value: f64) -> Result<T> {
        cast("'<f8'", &value.to_le_bytes())
    }
    fn integer<T: Element>(value: i64) -> Result<T> {
        cast("'<i8'", &value.to_le_bytes())
    }
    assert_eq!(float(0.1), Ok(0.1_f32));
    let above_a_tie = |bits: i32| 1.0 + 2_f64.powi(-bits) + 2_f64.powi(-40);
    assert_eq!(float(above_a_tie(11)), Ok(f16::from_bits(0x3C01)));
    assert_eq!(float(above_a_tie(8)), Ok(bf16::from_bits(0x3F81)));
    assert_eq!(float(-3.0), Ok(-3_i8));
    assert_eq!(integer(i32::MIN.into()), Ok(i32::MIN));
    assert_eq!(integer(1), Ok(Bool::from(true)));
    assert_eq!(integer(2), Ok(C64 { re: 2.0, im: 0.0 }));
    assert!(integer::<i32>(1 << 31).unwrap_err().to_string().contains("2147483648"));
    assert!(integer::<u64>(-1).is_err() && integer::<Bool>(2).is_err());
    assert!([0.5, f64::NAN, f64::INFINITY, 1e300].iter().all(|&x| float::<i64>(x).is_err()));
}

#[test]
fn a_bad_header_is_refused_with_its_cause() {
    let one = |fields: &str| safetensors(&format!(r#"{{"a":{{{fields}}}}}"#), &[0; 4]);
    let entry = r#"{"dtype":"U8","shape":[1],"data_offsets":[0,1]}"#;
    let cases = [
        (Vec::new(), "empty"),
        (b"version https://git-lfs.github.com/spec/v1".to_vec(), "Git LFS"),
        (b"\x80\x04\x95 a pickle".to_vec(), "pickle"),
        (b"1,2,3\n4,5,6\n".to_vec(), "text, such as CSV"),
        (b"\x01\x02\x03".to_vec(), "not a safetensors, npy, npz or msgpack file"),
        (npy("'<f4'", "(1000000, 1000000)", &[]), "cut short"),
        (npy("'<f4'", "(4294967296, 4294967296)", &[]), "over the limit"),
        (npy("'<f4'", "(18446744073709551615, 0)", &[]), "too large"),
        (npy("'<f4'", "(-1,)", &[]), "'shape'"),
        (npy("'<f4'", &format!("({})", "1,".repeat(33)), &[0; 4]), "rank 33"),
        (npy("[('a', '<f4')]", "()", &[0; 4]), "record arrays"),
        ([&(1_u64 << 40).to_le_bytes()[..], b"{}"].concat(), "claims 1099511627776 bytes"),
        (safetensors("{", &[]), "bad safetensors header"),
        (safetensors(&format!(r#"{{"a":{entry},"a":{entry}}}"#), &[0]), "`a` is given twice"),
        (one(r#""dtype":"F32","data_offsets":[0,4]"#), "missing field `shape`"),
        (one(r#""dtype":"F32","dtype":"I32""#), "`dtype` is given twice"),
        (one(r#""dtype":"F32","shape":[2],"data_offsets":[0,4]"#), "has 8 bytes"),
        (one(r#""dtype":"F32","shape":[1],"data_offsets":[2,6]"#), "cut short"),
        (one(r#""dtype":"F6_E2M3","shape":[4],"data_offsets":[0,4]"#), "F6_E2M3"),
    ];
    for (bytes, cause) in cases {
        let message = read_all(bytes).unwrap_err().to_string();
        assert!(message.starts_with("x: ") && message.contains(cause), "{message}");
    }
}

/// A safetensors file of `len` bytes of data, with tensors `t0`, `t1`, … at these offsets.
fn laid_out(ranges: &[(&str, usize, usize)], len: usize) -> Vec<u8> {
    let field = |(index, &(dtype, begin, end)): (usize, &(&str, usize, usize))| {
        let (offsets, size) = (format!("[{begin},{end}]"), end - begin);
        format!(r#""t{index}":{{"dtype":"{dtype}","shape":[{size}],"data_offsets":{offsets}}}"#)
    };
    let fields: Vec<_> = ranges.iter().enumerate().map(field).collect();
    safetensors(&format!("{{{}}}", fields.join(",")), &(0..len as u8).collect::<Vec<_>>())
}

#[test]
fn data_that_its_header_does_not_cover_exactly_is_refused() {
    let cases = [
        (laid_out(&[("U8", 0, 2), ("U8", 3, 5)], 5), "the 1 bytes before `t1` belong to no tensor"),
        (laid_out(&[("U8", 1, 5)], 5), "the 1 bytes before `t0`"),
        (laid_out(&[("U8", 0, 3), ("U8", 2, 5)], 5), "`t0` and `t1` overlap"),
        (laid_out(&[("U8", 0, 5), ("U8", 0, 5)], 5), "`t0` and `t1` overlap"),
        (laid_out(&[("U8", 0, 2), ("U8", 2, 5)], 4), "cut short: `t1`"),
        (laid_out(&[("U8", 0, 2)], 5), "3 more bytes"),
        (laid_out(&[], 1), "1 more bytes"),
        (npy("'|u1'", "(2,)", &[1, b'\r', b'\n']), "1 more bytes"),
    ];
    for (bytes, cause) in cases {
        let message = parse("x", bytes).unwrap_err().to_string();
        assert!(message.starts_with("x: ") && message.contains(cause), "{message}");
    }
}

#[test]
fn unusual_files_that_are_whole_are_read() {
    // Out of order, with empty tensors anywhere, and with a type that cannot be read in between.
    let ranges = [("U8", 4, 6), ("U8", 0, 0), ("F6_E2M3", 2, 4), ("U8", 5, 5), ("U8", 0, 2)];
    let file = &mut parse("x", laid_out(&ranges, 6)).unwrap();
    for (key, bytes) in [("t0", &[4, 5][..]), ("t1", &[]), ("t3", &[]), ("t4", &[0, 1])] {
        assert_eq!(read(file, key).unwrap().bytes(), bytes);
    }
    assert_eq!(file.find("t5"), None);
    let noted = r#"{"a":{"note":[{}],"dtype":"U8","shape":[],"data_offsets":[0,1]}}"#;
    assert_eq!(read_all(safetensors(noted, &[7])).unwrap()[0].bytes(), [7]);
    assert!(read_all(laid_out(&[], 0)).unwrap().is_empty());

    let end_to_end = [npy("'|u1'", "(2,)", &[1, 2]), npy("'|u1'", "(1,)", &[3])].concat();
    assert_eq!(read_all(end_to_end).unwrap()[0].bytes(), [1, 2]);
}

#[test]
fn a_member_that_will_be_read_in_ranges_can_be_verified_first() {
    let verify = |bytes| {
        let mut file = parse("x", bytes)?;
        file.verify(file.find("plain").unwrap(), Watch::never())
    };
    let mut bytes = fixture("zip64.npz");
    verify(bytes.clone()).unwrap();
    let last = bytes.windows(4).rposition(|element| element == 23_f32.to_le_bytes()).unwrap();
    bytes[last] ^= 1;
    assert!(verify(bytes).unwrap_err().to_string().contains("checksum is wrong"));
}

#[test]
fn a_read_stops_when_its_time_is_up() {
    let expired = Watch::start(None, Some(std::time::Duration::ZERO));
    for name in ["stored.npz", "compressed.npz", "metadata.safetensors"] {
        let mut file = open(name);
        let index = file.find("plain").unwrap();
        assert!(file.read_watched(index, DType::F32, &expired).unwrap_err().is_timeout());
        file.read(index).unwrap();
    }
}

#[test]
fn no_cut_or_flipped_byte_of_an_archive_gives_wrong_numbers() {
    let whole = fixture("zip64.npz");
    for at in 0..whole.len() {
        assert!(read_all(whole[..at].to_vec()).is_err(), "cut at {at}");
        let mut flipped = whole.clone();
        flipped[at] ^= 0x7F;
        for tensor in read_all(flipped).unwrap_or_default() {
            assert_eq!(tensor.as_slice::<f32>().unwrap(), counting(), "flipped at {at}");
        }
    }
}

#[test]
fn the_ledger_is_asked_first_and_repaid() {
    let ledger = Ledger::new(4096);
    let bytes = npy("'|u1'", "(5000,)", &[0; 5000]);
    let mut file = TensorFile::from_bytes("x", bytes, &ledger, &Limits::default()).unwrap();
    assert_eq!(ledger.usage().total(), file.bytes());
    assert_eq!(file.read(0).unwrap_err().kind(), ErrorKind::OverLimit);
    drop(file);
    assert_eq!(ledger.usage().total(), 0);
}
