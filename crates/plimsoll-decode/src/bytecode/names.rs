//! What each op's name means. A file lists the names once, and its ops refer to them by index.

use plimsoll_tensor::Result;
use smol_str::{SmolStr, format_smolstr};

use super::artifact::{Dialect, OpName};
use super::{Parser, vhlo};
use crate::scanner::string_bytes;

#[derive(Clone)]
pub(super) struct Meaning {
    /// As the text has it, such as `stablehlo.gather` for `vhlo.gather_v2`.
    pub(super) name: SmolStr,
    pub(super) role: Role,
    /// The names of its properties in the order of the file, with spaces between them.
    pub(super) properties: &'static str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Module,
    Function,
    /// A mesh of devices, which is declared beside the functions.
    Mesh,
    Return,
    /// Turns a value of VHLO into one for Shardy, or back.
    Cast,
    /// An op that the visitor is shown.
    Node,
    /// An op whose properties cannot be told apart, since their names are not known.
    Unknown,
}

impl Parser<'_> {
    pub(super) fn meaning(
        &mut self,
        &OpName { dialect, prefix, name }: &OpName,
    ) -> Result<Meaning> {
        let prefix = self.text(self.artifact.string(prefix)?)?;
        let name = self.text(self.artifact.string(name)?)?;
        self.allowance.charge(string_bytes("stablehlo.".len() + prefix.len() + name.len()))?;
        if dialect == Dialect::Vhlo
            && let Some((op, version)) = name.rsplit_once("_v")
            && let Some(properties) = vhlo::property_names(op, version)
        {
            let (prefix, role) = match op {
                "func" => ("func", Role::Function),
                "call" => ("func", Role::Node),
                "return" => ("stablehlo", Role::Return),
                _ => ("stablehlo", Role::Node),
            };
            return Ok(Meaning { name: format_smolstr!("{prefix}.{op}"), role, properties });
        }
        let role = match (dialect, &*name) {
            (Dialect::Builtin, "module") => Role::Module,
            (Dialect::Builtin, "unrealized_conversion_cast") => Role::Cast,
            (Dialect::Sdy, "mesh") => Role::Mesh,
            (Dialect::Sdy, "return") => Role::Return,
            // Their properties are shardings, which mean nothing on one device.
            (Dialect::Sdy, _) => Role::Node,
            _ => Role::Unknown,
        };
        Ok(Meaning { name: format_smolstr!("{prefix}.{name}"), role, properties: "" })
    }
}
