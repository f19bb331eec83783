//! Finds the top-level modules of a crate that import each other in a circle.
//!
//! A crate without such circles can be read one module at a time, from the bottom up. The check
//! reads the source and resolves only paths that start at the crate's root: `crate::store::Store`,
//! the same through `super`, and `crate::Store` where the root re-exports it. It leaves out test
//! modules, and cannot see into macro calls.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use syn::visit::{self, Visit};
use syn::{Item, ItemMod, ItemUse, Meta, UseTree};

/// For each top-level module, the others that it imports from.
type Graph = BTreeMap<String, BTreeSet<String>>;

/// Each group of modules that all reach one another: the strongly connected components of the
/// import graph. `root` is the crate's `lib.rs` or `main.rs`.
pub(super) fn circles(root: &Path) -> Result<BTreeSet<BTreeSet<String>>> {
    Ok(components(&graph(&parse(root)?, &root.with_file_name(""))?))
}

fn graph(root: &syn::File, folder: &Path) -> Result<Graph> {
    // The module behind each name at the root: `store` for `store`, and for `pub use store::Store`.
    let mut defined_in = BTreeMap::new();
    let mut names_used = BTreeMap::new();
    for item in &root.items {
        match item {
            Item::Mod(module) => {
                let name = module.ident.to_string();
                let mut finder = RootNames { folder: folder.to_owned(), ..RootNames::default() };
                finder.visit_item_mod(module);
                finder.error.map_or(Ok(()), Err)?;
                defined_in.insert(name.clone(), name.clone());
                names_used.insert(name, finder.names);
            }
            Item::Use(import) => {
                for mut path in paths_of(&import.tree) {
                    path.retain(|part| part != "crate" && part != "self");
                    if let [module, .., name] = &path[..] {
                        defined_in.entry(name.clone()).or_insert(module.clone());
                    }
                }
            }
            _ => {}
        }
    }
    let imports_of = |(module, names): (String, BTreeSet<String>)| {
        let others = names.iter().filter_map(|name| defined_in.get(name));
        let others = others.filter(|&other| *other != module).cloned().collect();
        (module, others)
    };
    Ok(names_used.into_iter().map(imports_of).collect())
}

/// A crate has a few dozen modules at most, so a search from each one is fast enough.
fn components(graph: &Graph) -> BTreeSet<BTreeSet<String>> {
    let reached_from = |start: &String| {
        let (mut reached, mut pending) = (BTreeSet::new(), vec![start]);
        while let Some(module) = pending.pop() {
            let imports = graph.get(module).into_iter().flatten();
            pending.extend(imports.filter(|&next| reached.insert(next.clone())));
        }
        reached
    };
    let component = |module| {
        let mut members = reached_from(module);
        members.retain(|other| reached_from(other).contains(module));
        members
    };
    graph.keys().map(component).filter(|members| !members.is_empty()).collect()
}

/// Walks one top-level module with its submodules, and gathers the names that it takes from the
/// crate's root.
#[derive(Default)]
struct RootNames {
    names: BTreeSet<String>,
    /// How many `super`s lead from the current module to the root.
    depth: usize,
    /// Where the files of the current module's submodules are.
    folder: PathBuf,
    error: Option<anyhow::Error>,
}

impl RootNames {
    fn note(&mut self, path: &[String]) {
        let supers = path.iter().take_while(|&part| part == "super").count();
        if path.first().is_some_and(|first| first == "crate") {
            self.names.extend(path.get(1).cloned());
        } else if supers == self.depth {
            self.names.extend(path.get(supers).cloned());
        }
    }
}

impl Visit<'_> for RootNames {
    fn visit_item_mod(&mut self, module: &ItemMod) {
        if is_for_tests(module) {
            return;
        }
        self.depth += 1;
        self.folder.push(module.ident.to_string());
        if module.content.is_some() {
            visit::visit_item_mod(self, module);
        } else {
            let file = self.folder.with_extension("rs");
            match parse(&if file.exists() { file } else { self.folder.join("mod.rs") }) {
                Ok(file) => self.visit_file(&file),
                Err(error) => self.error = Some(error),
            }
        }
        self.folder.pop();
        self.depth -= 1;
    }

    fn visit_item_use(&mut self, import: &ItemUse) {
        paths_of(&import.tree).iter().for_each(|path| self.note(path));
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.note(&path.segments.iter().map(|part| part.ident.to_string()).collect::<Vec<_>>());
        visit::visit_path(self, path);
    }
}

fn is_for_tests(module: &ItemMod) -> bool {
    module.attrs.iter().any(|attribute| {
        let Meta::List(list) = &attribute.meta else { return false };
        let condition = list.tokens.to_string().replace(' ', "");
        list.path.is_ident("cfg") && (condition == "test" || condition.starts_with("all(test,"))
    })
}

/// `a::{b, c::d}` gives `[a, b]` and `[a, c, d]`.
fn paths_of(tree: &UseTree) -> Vec<Vec<String>> {
    match tree {
        UseTree::Path(path) => {
            let prefixed = |rest| [vec![path.ident.to_string()], rest].concat();
            paths_of(&path.tree).into_iter().map(prefixed).collect()
        }
        UseTree::Group(group) => group.items.iter().flat_map(paths_of).collect(),
        UseTree::Name(name) => vec![vec![name.ident.to_string()]],
        UseTree::Rename(rename) => vec![vec![rename.ident.to_string()]],
        UseTree::Glob(_) => vec![vec![]],
    }
}

fn parse(file: &Path) -> Result<syn::File> {
    let read = || anyhow::Ok(syn::parse_file(&fs::read_to_string(file)?)?);
    read().with_context(|| format!("cannot read {}", file.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn circles_run_through_paths_and_reexports_but_not_tests() {
        let source = "
            pub use c::C;
            mod a { use crate::{b::B, base}; }
            mod b { mod inner { fn f() -> Option<super::super::c::C> {} } }
            mod c { use super::a::*; }
            mod base { #[cfg(test)] mod tests { use crate::a; } mod inner { use super::b; } }
            mod left { use crate::Right; use crate::C; }
            mod right { fn f() { crate::left::f() } }
            pub use right::Right;";
        let graph = graph(&syn::parse_file(source).unwrap(), Path::new("")).unwrap();
        let found: Vec<Vec<_>> = components(&graph).into_iter().map(Vec::from_iter).collect();
        assert_eq!(found, [vec!["a", "b", "c"], vec!["left", "right"]]);
    }
}
