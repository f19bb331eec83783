//! Programs of any size, of the kinds that fitting is for.

use std::fmt::Write;

/// The gradient of `layers` of `x = tanh(x @ w)` on `rows` examples, with respect to `w`. With
/// `centred`, each layer first takes away a sum over the examples, so the rows are not independent.
pub(crate) fn gradient(layers: usize, rows: usize, centred: bool) -> String {
    let (x, w, row) = (format!("tensor<{rows}x32xf32>"), "tensor<32x32xf32>", "tensor<32xf32>");
    let mut text = format!(
        "func.func @main(%x0: {x}, %w: {w}) -> {w} {{
         %zero = stablehlo.constant dense<0.0> : tensor<f32>
         %part = stablehlo.constant dense<{:e}> : {row}
         %ones = stablehlo.constant dense<1.0> : {x}
         %g{layers} = stablehlo.constant dense<0.0> : {w}\n",
        1.01 / rows as f32,
    );
    let mut line = |line: String| writeln!(text, "{line}").unwrap();
    let centre = |to: String, from: String| {
        match centred {
        true => format!(
            "{to}s = stablehlo.reduce({from} init: %zero) applies stablehlo.add across dimensions = [0] : ({x}, tensor<f32>) -> {row}
             {to}m = stablehlo.multiply {to}s, %part : {row}
             {to}b = stablehlo.broadcast_in_dim {to}m, dims = [1] : ({row}) -> {x}
             {to} = stablehlo.subtract {from}, {to}b : {x}"
        ),
        false => format!("{to} = stablehlo.negate {from} : {x}"),
    }
    };
    for (i, next) in (0..layers).zip(1..) {
        line(format!(
            "%h{i} = stablehlo.dot_general %x{i}, %w, contracting_dims = [1] x [0] : ({x}, {w}) -> {x}"
        ));
        line(centre(format!("%c{i}_"), format!("%h{i}")));
        line(format!("%x{next} = stablehlo.tanh %c{i}_ : {x}"));
    }
    line(format!("%d{layers} = stablehlo.add %x{layers}, %x{layers} : {x}"));
    for (i, next) in (0..layers).map(|i| (i, i + 1)).rev() {
        line(format!(
            "%q{i} = stablehlo.multiply %x{next}, %x{next} : {x}
             %r{i} = stablehlo.subtract %ones, %q{i} : {x}
             %e{i} = stablehlo.multiply %d{next}, %r{i} : {x}"
        ));
        line(centre(format!("%f{i}_"), format!("%e{i}")));
        line(format!(
            "%d{i} = stablehlo.dot_general %f{i}_, %w, contracting_dims = [1] x [1] : ({x}, {w}) -> {x}
             %p{i} = stablehlo.dot_general %x{i}, %f{i}_, contracting_dims = [0] x [0] : ({x}, {x}) -> {w}
             %g{i} = stablehlo.add %g{next}, %p{i} : {w}"
        ));
    }
    text + &format!("return %g0 : {w}\n}}\n")
}

/// The sum of `exp(x @ yᵀ)` over each row, for `rows` points on each side.
pub(crate) fn all_pairs(rows: usize) -> String {
    let (x, pairs) = (format!("tensor<{rows}x8xf32>"), format!("tensor<{rows}x{rows}xf32>"));
    format!(
        "func.func @main(%x: {x}, %y: {x}) -> tensor<{rows}xf32> {{
           %zero = stablehlo.constant dense<0.0> : tensor<f32>
           %s = stablehlo.dot_general %x, %y, contracting_dims = [1] x [1] : ({x}, {x}) -> {pairs}
           %e = stablehlo.exponential %s : {pairs}
           %z = stablehlo.reduce(%e init: %zero) applies stablehlo.add across dimensions = [1] : ({pairs}, tensor<f32>) -> tensor<{rows}xf32>
           return %z : tensor<{rows}xf32>
         }}"
    )
}
