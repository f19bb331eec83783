//! The shipped functions, which `reach` counts and `plant` draws from.
//!
//! They are read from the source, and not from a build, so that a function which the linker drops
//! is missed and not forgotten. Each `fn` with a body is one function, however many copies generics
//! or a macro make of it. A closure is part of its function. Only two kinds are left out: the impls
//! of `Debug` and `Display`, and code that a user's release build for this CPU would not compile.

mod cfg;
mod macros;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use proc_macro2::{LineColumn, Span};
use syn::visit::{self, Visit};
use syn::{Attribute, Block, Signature};

use self::cfg::Configuration;
use crate::workspace::Workspace;

/// The published crates that are not the runtime: a tool for tests, a process that soon ends, and
/// what runs only inside Python, whose own tests watch its memory.
const NOT_LIBRARIES: [&str; 3] = ["gauge", "cli", "python"];
const FORMATTING_TRAITS: [&str; 2] = ["Debug", "Display"];

#[derive(Debug)]
pub(crate) struct Function {
    /// The short name of its crate.
    pub(crate) package: String,
    /// From the workspace's root.
    pub(crate) file: PathBuf,
    pub(crate) name: String,
    /// The line of its `fn`.
    pub(crate) line: usize,
    /// Just after the brace that opens its body.
    pub(crate) body: LineColumn,
    pub(crate) is_const: bool,
}

impl std::fmt::Display for Function {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{} {}", self.file.display(), self.line, self.name)
    }
}

/// Those of every library crate, by crate, file and line.
pub(crate) fn functions(workspace: &Workspace) -> Result<Vec<Function>> {
    let mut finder = Finder::new(&workspace.root, Configuration::of_release()?);
    for package in &workspace.packages {
        if workspace.is_published(package) && !NOT_LIBRARIES.contains(&package.short_name()) {
            for library in package.targets_of("lib") {
                finder.package = package.short_name().to_owned();
                finder.folder = library.src_path.with_file_name("");
                finder.read(library.src_path.clone())?;
            }
        }
    }
    let mut functions = finder.functions;
    functions.sort_by(|a, b| (&a.file, a.body).cmp(&(&b.file, b.body)));
    Ok(functions)
}

/// Walks a crate's tree of modules.
struct Finder {
    root: PathBuf,
    configuration: Configuration,
    package: String,
    file: PathBuf,
    /// Where the files of the current module's submodules are.
    folder: PathBuf,
    functions: Vec<Function>,
    error: Option<anyhow::Error>,
}

impl Finder {
    fn new(root: &Path, configuration: Configuration) -> Self {
        let (root, package) = (root.to_owned(), String::new());
        let (file, folder) = Default::default();
        Self { root, configuration, package, file, folder, functions: Vec::new(), error: None }
    }

    fn read(&mut self, file: PathBuf) -> Result<()> {
        let context = || format!("cannot read {}", file.display());
        let syntax = syn::parse_file(&fs::read_to_string(&file).with_context(context)?);
        let syntax = syntax.with_context(context)?;
        let outer = std::mem::replace(&mut self.file, file.strip_prefix(&self.root)?.to_owned());
        self.visit_file(&syntax);
        self.file = outer;
        self.error.take().map_or(Ok(()), Err)
    }

    fn add(&mut self, name: String, is_const: bool, keyword: Span, open_brace: Span) {
        let (package, file) = (self.package.clone(), self.file.clone());
        let (line, body) = (keyword.start().line, open_brace.end());
        self.functions.push(Function { package, file, name, line, body, is_const });
    }

    fn function(&mut self, attributes: &[Attribute], signature: &Signature, body: &Block) {
        if self.configuration.compiles(attributes) {
            let (name, is_const) = (signature.ident.to_string(), signature.constness.is_some());
            self.add(name, is_const, signature.fn_token.span, body.brace_token.span.open());
            self.visit_block(body);
        }
    }
}

impl Visit<'_> for Finder {
    fn visit_item_mod(&mut self, module: &syn::ItemMod) {
        if !self.configuration.compiles(&module.attrs) {
            return;
        }
        self.folder.push(module.ident.to_string());
        if module.content.is_some() {
            visit::visit_item_mod(self, module);
        } else {
            let file = self.folder.with_extension("rs");
            let earlier = self.error.take();
            let outcome = self.read(if file.exists() { file } else { self.folder.join("mod.rs") });
            self.error = earlier.or(outcome.err());
        }
        self.folder.pop();
    }

    fn visit_item_impl(&mut self, item: &syn::ItemImpl) {
        let name = item.trait_.as_ref().and_then(|(path, _)| path.segments.last());
        let is_formatting =
            name.is_some_and(|name| FORMATTING_TRAITS.iter().any(|t| name.ident == t));
        if !is_formatting && self.configuration.compiles(&item.attrs) {
            visit::visit_item_impl(self, item);
        }
    }

    fn visit_item_fn(&mut self, item: &syn::ItemFn) {
        self.function(&item.attrs, &item.sig, &item.block);
    }

    fn visit_impl_item_fn(&mut self, item: &syn::ImplItemFn) {
        self.function(&item.attrs, &item.sig, &item.block);
    }

    fn visit_trait_item_fn(&mut self, item: &syn::TraitItemFn) {
        if let Some(body) = &item.default {
            self.function(&item.attrs, &item.sig, body);
        }
    }

    fn visit_item_macro(&mut self, item: &syn::ItemMacro) {
        if self.configuration.compiles(&item.attrs) {
            self.visit_macro(&item.mac);
        }
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.scan(call.tokens.clone());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_body_counts_but_formatting_and_what_is_not_compiled() {
        let source = r#"
            fn free(pointer: fn(u8) -> u8) { fn nested() {} let closure = || {}; }
            trait Shape { fn required(); fn provided() {} }
            impl Shape for Dot { const fn constant() {} #[cfg(test)] fn for_tests() {} }
            impl fmt::Debug for Dot { fn fmt() {} }
            #[cfg(all(unix, not(target_arch = "other")))] fn here() {}
            #[cfg(any(target_arch = "other", feature = "reference"))] mod elsewhere;
            macro_rules! make { ($name:ident) => {
                impl fmt::Display for $name { fn fmt() {} }
                impl $name { const KERNEL: fn() = { ONE }; fn declared(); pub fn $name() {} }
            } }
        "#;
        let mut finder = Finder::new(Path::new(""), Configuration::parse("unix\n"));
        finder.visit_file(&syn::parse_file(source).unwrap());
        assert!(finder.error.is_none());
        let found = finder.functions.iter().map(|found| (found.name.as_str(), found.is_const));
        let names = ["free", "nested", "provided", "constant", "here", "$name"];
        assert_eq!(Vec::from_iter(found), names.map(|name| (name, name == "constant")));
    }
}
