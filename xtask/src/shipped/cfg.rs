//! Decides `#[cfg(..)]` as a user's release build on this machine would.

use std::collections::BTreeSet;
use std::process::Command;

use anyhow::{Result, ensure};
use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, ExprLit, Lit, Meta, Token};

/// The cargo features that only tests turn on. Every other is taken to be on.
const TEST_FEATURES: [&str; 1] = ["reference"];

/// The options that are set, as rustc prints them: `unix`, or `target_arch="x86_64"`.
pub(super) struct Configuration(BTreeSet<String>);

impl Configuration {
    pub(super) fn of_release() -> Result<Self> {
        let output = Command::new("rustc").args(["-O", "--print=cfg"]).output()?;
        ensure!(output.status.success(), "rustc cannot print its configuration");
        Ok(Self::parse(&String::from_utf8(output.stdout)?))
    }

    pub(super) fn parse(lines: &str) -> Self {
        Self(lines.lines().map(str::to_owned).collect())
    }

    /// Whether an item with these attributes is compiled. A condition that cannot be read holds, so
    /// that no function is left out by mistake.
    pub(super) fn compiles(&self, attributes: &[Attribute]) -> bool {
        let mut conditions = attributes.iter().filter(|attribute| attribute.path().is_ident("cfg"));
        conditions.all(|condition| self.holds(&condition.meta).unwrap_or(true))
    }

    fn holds(&self, condition: &Meta) -> Option<bool> {
        let name = condition.path().get_ident()?.to_string();
        match condition {
            Meta::Path(_) => Some(self.0.contains(&name)),
            Meta::NameValue(pair) => {
                let Expr::Lit(ExprLit { lit: Lit::Str(value), .. }) = &pair.value else {
                    return None;
                };
                Some(match (name.as_str(), value.value()) {
                    ("feature", feature) => !TEST_FEATURES.contains(&feature.as_str()),
                    (name, value) => self.0.contains(&format!("{name}={value:?}")),
                })
            }
            Meta::List(list) => {
                let parts = list.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated);
                let parts: Option<Vec<_>> =
                    parts.ok()?.iter().map(|part| self.holds(part)).collect();
                match name.as_str() {
                    "cfg" | "all" => Some(!parts?.contains(&false)),
                    "any" => Some(parts?.contains(&true)),
                    "not" => Some(!parts?.contains(&true)),
                    _ => None,
                }
            }
        }
    }
}
