//! Telling the formats apart, and recognising what is none of them.

use std::fmt::Display;

use plimsoll_tensor::{Error, Result};

use crate::scanner::Scanner;

/// A language of programs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// An MLIR module of StableHLO, in pretty or generic form or as bytecode.
    StableHlo,
    /// A jaxpr as Python prints it.
    Jaxpr,
}

/// How to get a file that can be read. Without `keep_unused`, JAX leaves out the arguments that `f`
/// does not use, and the later ones move to other positions.
const EXPORT_RECIPE: &str = "jax.export.export(jax.jit(f, keep_unused=True))(*args).mlir_module()";

/// The first argument of an export for several platforms, which says which of them is running it.
pub(crate) const PLATFORM_INDEX: &str = "_platform_index";

/// The message for a text that lacks something which a fresh export would have.
pub(crate) fn with_remedy(cause: impl Display) -> String {
    format!("{cause}: write the text of {EXPORT_RECIPE}")
}

pub(crate) const BYTECODE_MAGIC: [u8; 4] = *b"ML\xEFR";

/// The forms of StableHLO that are not text.
#[derive(Clone, Copy)]
pub(crate) enum Binary {
    Bytecode,
    /// What `jax.export.Exported.serialize()` gives, which has bytecode inside it.
    Exported,
}

impl Binary {
    /// How much of the start of a file [`detect`](Self::detect) needs.
    pub(crate) const HEAD_BYTES: usize = 8;

    pub(crate) fn detect(head: &[u8]) -> Option<Self> {
        match head {
            _ if head.starts_with(&BYTECODE_MAGIC) => Some(Self::Bytecode),
            // Safetensors start with a length of 64 bits, and other flatbuffers with their name.
            [_, _, _, _, 0, 0, 0, 0] | [_, _, _, _, b'A'..=b'Z', b'A'..=b'Z', ..] => None,
            // This one has no magic number, and opens with the short distance to its root table.
            [distance @ 4..=252, 0, 0, 0, ..] if distance % 4 == 0 => Some(Self::Exported),
            _ => None,
        }
    }
}

impl Format {
    pub(crate) fn detect(scanner: &mut Scanner<'_>) -> Result<Self> {
        let name = scanner.name();
        let head = scanner.ahead(4096);
        if let Some(error) = recognise_other(&head[..head.len().min(4096)]) {
            return Err(error.at(name));
        }
        if scanner.is_at_end() {
            return Err(Error::invalid("it is empty").at(name));
        }
        let is_jaxpr = scanner.sees("let") || (scanner.sees("{") && !scanner.sees("{-#"));
        Ok(if is_jaxpr { Self::Jaxpr } else { Self::StableHlo })
    }
}

fn recognise_other(head: &[u8]) -> Option<Error> {
    let instead = |what: &str, remedy: &str| {
        Some(Error::unsupported(format!("this is {what}, not StableHLO or a jaxpr: {remedy}")))
    };
    let export = &format!("write the text of {EXPORT_RECIPE} instead");
    let text = head.trim_ascii_start();
    let is_binary = head.iter().any(|&byte| byte < 9);
    match head {
        [0x93, b'N', b'U', b'M', b'P', b'Y', ..] | [b'P', b'K', 3, 4, ..] => {
            instead("a NumPy file or an archive", "give the program, and the tensors separately")
        }
        [_, _, _, _, 0, 0, 0, 0, b'{', ..] => {
            instead("a safetensors file", "give the program, and the tensors separately")
        }
        // A protobuf whose first field is ONNX's small `ir_version`.
        [8, 1..=32, ..] => instead("an ONNX model", export),
        _ if text.starts_with(b"HloModule") || text.starts_with(b"ENTRY ") => {
            instead("HLO text", export)
        }
        _ if is_binary => Some(Error::invalid(format!("this is binary data, not text: {export}"))),
        _ => None,
    }
}
