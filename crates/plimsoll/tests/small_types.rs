//! Weights of fewer than 8 bits, frozen and in files.
#![cfg(not(plimsoll_loom))]

use plimsoll::files::save;
use plimsoll::{Backend, Constants, DType, Program, Runtime, TensorType, Weights};

/// An `i4` code with no short period.
fn code(index: usize) -> u8 {
    (index * index / 7 % 16) as u8
}

/// Checks that `program` gives each code's value, and holds half a byte for it.
fn check(program: &Program, weights: Option<&Weights>, len: usize) {
    let binder = || weights.into_iter().fold(program.binder(), |binder, it| binder.weights(it));
    let held = binder().inspect().unwrap().constant_bytes;
    assert!((len / 2..len / 2 + 1024).contains(&held), "{held} bytes for {len} elements");
    let expected = Vec::from_iter((0..len).map(|index| f32::from((code(index) << 4) as i8 >> 4)));
    for backend in [Backend::Fused, Backend::Plain] {
        let mut executor = binder().backend(backend).bind().unwrap();
        executor.run().unwrap();
        assert_eq!(executor.result::<f32>(0).unwrap(), expected);
    }
}

#[test]
fn a_frozen_weight_of_four_bits_takes_half_a_byte() {
    let (runtime, folder) = (Runtime::new().unwrap(), tempfile::tempdir().unwrap());
    // Rows that fill whole bytes, and rows that do not.
    for shape in [[100, 100], [101, 99]] {
        let (ty, dims) = (TensorType::new(DType::I4, shape), format!("{}x{}", shape[0], shape[1]));
        let codes = Vec::from_iter((0..ty.elements()).map(code));
        let text = format!(
            "func.func @main(%w: tensor<{dims}xi4> loc(\"w\")) -> tensor<{dims}xf32> {{
                %y = stablehlo.convert %w : (tensor<{dims}xi4>) -> tensor<{dims}xf32>
                return %y : tensor<{dims}xf32>
            }}"
        );
        let program = runtime.load_from("p", text.as_bytes()).unwrap();

        // NumPy's format does not record the type, so it is given when reading.
        let [path, again] = ["w.npy", "again.npy"].map(|name| folder.path().join(name));
        save(&path, &[("w", &ty, &codes)], &[]).unwrap();
        let tensor = runtime.open_tensors(&path).unwrap().read_as(0, DType::I4).unwrap();
        let weights = runtime.weights([("w", tensor)]).unwrap();
        check(&program, Some(&weights), codes.len());
        weights.save(&again).unwrap();
        assert_eq!(std::fs::read(&again).unwrap(), std::fs::read(&path).unwrap());

        let mut embedded = Vec::new();
        let compacted = program.compaction().weights(weights).finish().unwrap().program;
        compacted.write(&mut embedded, Constants::Inline).unwrap();
        check(&runtime.load_from("embedded", &embedded[..]).unwrap(), None, codes.len());

        let hex = String::from_iter(codes.iter().map(|code| format!("{code:02X}")));
        let constant =
            format!("%w = stablehlo.constant dense<\"0x{hex}\"> : tensor<{dims}xi4>\n%y =");
        let text = text.replacen("%w", "%unused", 1).replacen("%y =", &constant, 1);
        let program = runtime.load_from("constant", text.as_bytes()).unwrap();
        assert_eq!(program.size().constant_bytes, codes.len().div_ceil(2));
    }
}

#[test]
fn safetensors_packs_four_bit_floats_and_opaque_bytes_are_never_cast() {
    let (runtime, folder) = (Runtime::new().unwrap(), tempfile::tempdir().unwrap());
    let [packed, opaque] = ["x.safetensors", "x.npy"].map(|name| folder.path().join(name));
    let (ty, codes) = (TensorType::new(DType::F4E2M1FN, [4]), [0x1, 0x7, 0xA, 0x3]);
    save(&packed, &[("x", &ty, &codes)], &[]).unwrap();
    assert!(std::fs::read(&packed).unwrap().ends_with(&[0x71, 0x3A]));
    let floats = runtime.open_tensors(&packed).unwrap().read_as(0, DType::F32).unwrap();
    assert_eq!(floats.as_slice::<f32>().unwrap(), [0.5, 6.0, -1.0, 1.5]);
    let error = save(&packed, &[("x", &ty.with_shape([3]), &codes[..3])], &[]).unwrap_err();
    assert!(error.to_string().contains("does not fill whole bytes"), "{error}");

    save(&opaque, &[("x", &ty, &codes)], &[]).unwrap();
    let error = runtime.open_tensors(&opaque).unwrap().read_as(0, DType::F32).unwrap_err();
    assert!(error.to_string().contains("does not say what type"), "{error}");
}

#[test]
fn a_lookup_widens_only_the_rows_that_it_reads() {
    let runtime = Runtime::new().unwrap();
    let hex = String::from_iter((0..1000 * 64).map(|index| format!("{:02X}", code(index))));
    for dtype in ["ui4", "ui8"] {
        let text = format!(
            r#"func.func @main(%i: tensor<i32>, %is: tensor<1x1xi32>) -> (tensor<1x64xf32>, tensor<1x64xf32>) {{
                %c = stablehlo.constant dense<"0x{hex}"> : tensor<1000x64x{dtype}>
                %w = stablehlo.convert %c : (tensor<1000x64x{dtype}>) -> tensor<1000x64xf32>
                %a = stablehlo.dynamic_slice %w, %i, %i, sizes = [1, 64] : (tensor<1000x64xf32>, tensor<i32>, tensor<i32>) -> tensor<1x64xf32>
                %b = "stablehlo.gather"(%w, %is) {{dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1, 64>}} : (tensor<1000x64xf32>, tensor<1x1xi32>) -> tensor<1x64xf32>
                return %a, %b : tensor<1x64xf32>, tensor<1x64xf32>
            }}"#
        );
        let program = runtime.load_from("p", text.as_bytes()).unwrap();
        let binder =
            || program.binder().borrow_argument(0, &[7_i32]).borrow_argument(1, &[999_i32]);
        assert!(binder().inspect().unwrap().arena_bytes < 4096);
        let mut executor = binder().bind().unwrap();
        executor.run().unwrap();
        for (result, row) in [7, 999].into_iter().enumerate() {
            let expected = Vec::from_iter((0..64).map(|column| f32::from(code(64 * row + column))));
            assert_eq!(executor.result::<f32>(result).unwrap(), expected);
        }
    }
}
