//! Programs that are large in one way each, so that no fixed margin can hide what that way costs.

const T: &str = "tensor<16x16xf32>";
const SCALAR: &str = "tensor<f32>";

fn each(count: usize, separator: &str, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(separator)
}

fn repeated(count: usize, text: &str) -> String {
    vec![text; count].join(", ")
}

/// A function of `count` links, each of which makes `%v{i + 1}` from `%v{i}`.
fn chain(ty: &str, count: usize, link: impl Fn(usize, String) -> String) -> String {
    let links = each(count, "\n", |i| link(i, format!("%v{}", i + 1)));
    format!("func.func @main(%v0: {ty}) -> {ty} {{\n{links}\nreturn %v{count} : {ty}\n}}\n")
}

fn sines(ty: &str, count: usize) -> String {
    chain(ty, count, |i, to| {
        format!("%s{i} = stablehlo.sine %v{i} : {ty}\n{to} = stablehlo.add %s{i}, %v{i} : {ty}")
    })
}

/// Every value is made before any is used, as in a gradient, so all are live at once.
fn residuals(count: usize) -> String {
    let dot = |to: String, a: String, b: String| {
        format!(
            "{to} = stablehlo.dot_general {a}, {b}, contracting_dims = [1] x [0] : ({T}, {T}) -> {T}"
        )
    };
    chain(T, 2 * count, |i, to| {
        let other = if i < count { 0 } else { 2 * count - i - 1 };
        dot(to, format!("%v{i}"), format!("%v{other}"))
    })
}

/// Each product unpacks weights of 2 bits, and so has a recipe of four parts.
fn recipes(count: usize) -> String {
    let (row, words) = ("tensor<64xf32>", "tensor<64x16xui8>");
    let (codes, matrix) = ("tensor<64x64xui8>", "tensor<64x64xf32>");
    let numbers = each(7, "\n", |n| format!("%n{n} = stablehlo.constant dense<{n}> : {words}"));
    let layers = each(count, "\n", |i| {
        let fields = each(4, "\n", |at| {
            format!(
                "%s{i}_{at} = stablehlo.shift_right_logical %w{i}, %n{} : {words}
                 %f{i}_{at} = stablehlo.and %s{i}_{at}, %n3 : {words}",
                2 * at
            )
        });
        let (parts, types) = (each(4, ", ", |at| format!("%f{i}_{at}")), repeated(4, words));
        format!(
            "{fields}
             %c{i} = stablehlo.concatenate {parts}, dim = 1 : ({types}) -> {codes}
             %m{i} = stablehlo.convert %c{i} : ({codes}) -> {matrix}
             %v{} = stablehlo.dot_general %v{i}, %m{i}, contracting_dims = [0] x [1] : ({row}, {matrix}) -> {row}",
            i + 1
        )
    });
    let weights = each(count, ", ", |i| format!("%w{i}: {words}"));
    format!(
        "func.func @main(%v0: {row}, {weights}) -> {row} {{\n{numbers}\n{layers}\nreturn %v{count} : {row}\n}}"
    )
}

fn ports(count: usize) -> String {
    let arguments = each(count, ", ", |i| {
        format!("%a{i}: {T} loc(\"params['a_layer_with_a_long_name_{i}']['kernel']\")")
    });
    let results = each(count, ", ", |i| {
        format!("{T} {{jax.result_info = \"result['a_layer_with_a_long_name_{i}']\"}}")
    });
    let body = each(count, "\n", |i| format!("%r{i} = stablehlo.negate %a{i} : {T}"));
    let (returned, types) = (each(count, ", ", |i| format!("%r{i}")), repeated(count, T));
    format!(
        "func.func @main({arguments}) -> ({results}) {{\n{body}\nreturn {returned} : {types}\n}}"
    )
}

fn carries(count: usize) -> String {
    let (starts, types) = (each(count, ", ", |i| format!("%c{i} = %v0")), repeated(count, SCALAR));
    let body = each(count, "\n", |i| {
        format!("%n{i} = stablehlo.add %c{i}, %c{} : {SCALAR}", (i + 1) % count)
    });
    let next = each(count, ", ", |i| format!("%n{i}"));
    chain(SCALAR, 1, |_, to| {
        format!(
            "%w:{count} = stablehlo.while({starts}) : {types}
             cond {{ %go = stablehlo.compare LT, %c0, %c1 : ({SCALAR}, {SCALAR}) -> tensor<i1>
                     stablehlo.return %go : tensor<i1> }}
             do {{ {body}\n stablehlo.return {next} : {types} }}
             {to} = stablehlo.negate %w#0 : {SCALAR}"
        )
    })
}

fn branches(count: usize) -> String {
    let branch = |i| {
        format!(
            "{{ %k = stablehlo.constant dense<{i}.5> : {T}\n%b = stablehlo.add %v0, %k : {T}\nstablehlo.return %b : {T} }}"
        )
    };
    let branches = each(count, ", ", branch);
    format!(
        "func.func @main(%v0: {T}, %i: tensor<i32>) -> {T} {{
         %r = \"stablehlo.case\"(%i) ({branches}) : (tensor<i32>) -> {T}\nreturn %r : {T}\n}}"
    )
}

fn functions(count: usize) -> String {
    let name = |i| format!("@a_function_with_a_rather_long_name_{i}");
    let function = |i| {
        format!(
            "func.func private {}(%x: {T}) -> {T} {{\n%y = stablehlo.sine %x : {T}\nreturn %y : {T}\n}}",
            name(i)
        )
    };
    chain(T, count, |i, to| format!("{to} = call {}(%v{i}) : ({T}) -> {T}", name(i)))
        + &each(count, "\n", function)
}

fn locations(count: usize) -> String {
    let path = "/a/long/path/to/the/users/own/model.py";
    let alias = |i| {
        format!(
            "#loc{i} = loc(\"jit(f)/a_scope/another_scope/sin\"(#line{i}))\n#line{i} = loc(\"{path}\":{i}:8)"
        )
    };
    chain(T, count, |i, to| format!("{to} = stablehlo.sine %v{i} : {T} loc(#loc{i})"))
        + &each(count, "\n", alias)
}

fn with_attribute(attribute: &str) -> String {
    chain(T, 1, |_, to| format!("{to} = stablehlo.sine %v0 {{note = {attribute}}} : {T}"))
}

fn concatenation(count: usize) -> String {
    let wide = format!("tensor<{}x16xf32>", 16 * count);
    let (parts, types) = (repeated(count, "%v0"), repeated(count, T));
    format!(
        "func.func @main(%v0: {T}) -> {wide} {{\n%c = stablehlo.concatenate {parts}, dim = 0 : ({types}) -> {wide}\nreturn %c : {wide}\n}}"
    )
}

fn constants(count: usize) -> String {
    let ty = "tensor<80xf32>";
    chain(ty, count, |i, to| {
        let elements = each(80, ", ", |at| format!("{}.0", at + i));
        format!(
            "%k{i} = stablehlo.constant dense<[{elements}]> : {ty}\n%e{i} = stablehlo.sqrt %k{i} : {ty}\n{to} = stablehlo.add %v{i}, %e{i} : {ty}"
        )
    })
}

/// Sorts whose comparator no kernel knows, so that each has a block of its own.
fn regions(count: usize) -> String {
    chain(T, count, |i, to| {
        format!(
            "{to} = \"stablehlo.sort\"(%v{i}) <{{dimension = 0 : i64}}> ({{ ^bb0(%a: {SCALAR}, %b: {SCALAR}):
               %c = stablehlo.sine %a : {SCALAR}
               %d = stablehlo.compare LT, %c, %b : ({SCALAR}, {SCALAR}) -> tensor<i1>
               stablehlo.return %d : tensor<i1> }}) : ({T}) -> {T}"
        )
    })
}

fn jaxpr(count: usize, equation: impl Fn(String) -> String) -> String {
    let equations =
        each(count, "\n", |i| format!("    v{}:f32[4,4] = {}", i + 1, equation(format!("v{i}"))));
    format!("{{ lambda ; v0:f32[4,4]. let\n{equations}\n  in (v{count},) }}")
}

pub(crate) fn all() -> Vec<(&'static str, String)> {
    let nested = "{ lambda ; a:f32[4,4]. let b:f32[4,4] = sin a in (b,) }";
    vec![
        ("ops that fuse", sines(T, 3000)),
        ("scalar ops", sines(SCALAR, 3000)),
        ("ops of high rank", sines("tensor<2x2x2x2x2x2x2x2x2x2x2x2xf32>", 1000)),
        ("half-width ops", sines("tensor<64xbf16>", 1000)),
        ("residuals", residuals(1500)),
        ("recipes", recipes(200)),
        ("ports", ports(2000)),
        ("carries", carries(1000)),
        ("branches", branches(1000)),
        ("functions", functions(2000)),
        ("locations", locations(2000)),
        ("operands", concatenation(5000)),
        ("constants", constants(500)),
        ("regions", regions(1000)),
        ("a long string", with_attribute(&format!("\"{}\"", "x".repeat(1 << 20)))),
        ("a long word", with_attribute(&"x".repeat(1 << 20))),
        ("a long list", with_attribute(&format!("[{}]", repeated(50_000, "[1]")))),
        (
            "a long record",
            with_attribute(&format!("{{{}}}", each(20_000, ", ", |i| format!("k{i}")))),
        ),
        ("equations", jaxpr(3000, |x| format!("mul {x} 1.5:f32[]"))),
        ("parameters", jaxpr(2000, |x| format!("transpose[permutation=(1, 0)] {x}"))),
        ("nested jaxprs", jaxpr(1000, |x| format!("jit[name=f jaxpr={nested}] {x}"))),
    ]
}
