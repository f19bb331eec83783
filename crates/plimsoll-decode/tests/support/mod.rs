//! Valid programs, and what must hold of any text at all. The property
//! tests and the fuzz targets share these.
#![allow(dead_code, reason = "each user needs only a part")]

use plimsoll_decode::{Decoder, Node, Visitor};
use plimsoll_ir::Module;
use plimsoll_tensor::{BlobStore, ErrorKind, Ledger, Limits, Result};
use plimsoll_tests::Recipe;

macro_rules! fixtures {
    ($($release:literal: $($case:literal)*;)*) => {
        &[$($(include_str!(concat!(
            "../../../../tests/conformance/cases/jax-", $release, "/", $case, "/program.jaxpr"
        )),)*)*]
    };
}

/// Jaxprs that between them use every family of primitives.
pub(crate) const JAXPRS: &[&str] = fixtures! {
    "0.4.38": "calls" "loops" "threefry" "complex-numbers";
    "0.10.2": "calls" "gathers" "integers" "layout" "linear-algebra" "other-generators" "products"
        "reductions" "scatters" "sorting" "special-functions" "threefry" "windows"
        "dot-algorithms" "platform-dependent" "rare-primitives" "vmap-collectives" "written-jaxpr";
    "0.12.1": "floats" "loops" "samplers";
};

pub(crate) fn decoder() -> (Decoder, Ledger) {
    let ledger = Ledger::unlimited();
    (Decoder::new(&BlobStore::new(ledger.clone()), &Limits::default()), ledger)
}

pub(crate) fn decode(text: impl AsRef<[u8]>) -> Result<Module> {
    decoder().0.decode("program", text.as_ref())
}

/// The text of a generated program.
pub(crate) fn stablehlo(recipe: &Recipe) -> String {
    recipe.cook(&BlobStore::new(Ledger::unlimited())).module.to_string()
}

/// An export for three platforms, as JAX writes one. Each calls a function with its own op on `%x`.
pub(crate) fn for_platforms(ops: [&str; 3]) -> String {
    let signature = "(tensor<f32>) -> tensor<f32>";
    let each = |text: &dyn Fn(usize) -> String, separator| [0, 1, 2].map(text).join(separator);
    let number = |i| format!("%n = stablehlo.constant dense<{i}> : tensor<i32>");
    let numbers = each(&|i| format!("{{ {} stablehlo.return %n : tensor<i32> }}", number(i)), ",");
    let call = |i| format!("%y = func.call @rule{i}(%x) : {signature}");
    let calls = each(&|i| format!("{{ {} stablehlo.return %y : tensor<f32> }}", call(i)), ",");
    let rule = |i: usize| {
        format!(
            "func.func private @rule{i}(%x: tensor<f32>) -> tensor<f32> {{
                %y = {} : {signature}
                return %y : tensor<f32>
            }}",
            ops[i]
        )
    };
    format!(
        "func.func @main(%platform: tensor<i32> {{jax.global_constant = \"_platform_index\"}},
                %x: tensor<f32>) -> tensor<f32> {{
            %y = call @choose(%platform, %x) : (tensor<i32>, tensor<f32>) -> tensor<f32>
            return %y : tensor<f32>
        }}
        func.func private @choose(%platform: tensor<i32>, %x: tensor<f32>) -> tensor<f32> {{
            %whole = stablehlo.convert %x : (tensor<f32>) -> tensor<i32>
            %rule = \"stablehlo.case\"(%platform) ({numbers}) : (tensor<i32>) -> tensor<i32>
            %z = \"stablehlo.case\"(%rule) ({calls}) : (tensor<i32>) -> tensor<f32>
            return %z : tensor<f32>
        }}
        {}",
        each(&rule, "\n")
    )
}

/// A visitor that keeps nothing.
pub(crate) struct Ignore;

impl Visitor for Ignore {
    fn node(&mut self, _: &Node<'_>) -> Result<()> {
        Ok(())
    }
}

/// Any text gives either an error that says where, or a valid module that can be printed and read.
pub(crate) fn check_outcome(decoder: &Decoder, text: &[u8]) {
    checked(decoder, decoder.decode_with_fingerprint("program", &mut &*text).map(|both| both.0));
}

/// As [`check_outcome`], of a text that has been decoded. It gives back the module, if there is one.
pub(crate) fn checked(decoder: &Decoder, outcome: Result<Module>) -> Option<Module> {
    match &outcome {
        Err(error) => {
            assert!(error.to_string().starts_with("program"), "no place in: {error}");
            assert!(!matches!(error.kind(), ErrorKind::Io | ErrorKind::Cancelled), "{error:?}");
        }
        Ok(module) => {
            module.verify().unwrap();
            let printed = module.to_string();
            if let Err(error) = decoder.decode("printed", printed.as_bytes()) {
                assert_ne!(error.kind(), ErrorKind::Invalid, "{error}\n{printed}");
            }
        }
    }
    outcome.ok()
}
