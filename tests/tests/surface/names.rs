//! The names that an item declares, imports and mentions.

use std::collections::BTreeSet;

use syn::visit::{self, Visit};
use syn::{Attribute, Item, Macro, Path, UseTree};

pub(super) struct Import {
    /// The crate, as Cargo spells it, or the module that the path starts from.
    pub(super) root: String,
    pub(super) name: String,
}

/// The name of a type or a trait.
pub(super) fn declared(item: &Item) -> Option<String> {
    match item {
        Item::Struct(item) => Some(item.ident.to_string()),
        Item::Enum(item) => Some(item.ident.to_string()),
        Item::Trait(item) => Some(item.ident.to_string()),
        Item::Type(item) => Some(item.ident.to_string()),
        _ => None,
    }
}

pub(super) fn imports(item: &Item) -> Vec<Import> {
    fn leaves(tree: &UseTree) -> Vec<String> {
        match tree {
            UseTree::Path(path) => leaves(&path.tree),
            UseTree::Group(group) => group.items.iter().flat_map(leaves).collect(),
            UseTree::Name(name) => vec![name.ident.to_string()],
            UseTree::Rename(rename) => vec![rename.rename.to_string()],
            UseTree::Glob(_) => vec!["*".into()],
        }
    }
    let Item::Use(item) = item else { return Vec::new() };
    let root = match &item.tree {
        UseTree::Path(path) => path.ident.to_string().replace('_', "-"),
        UseTree::Rename(rename) => rename.ident.to_string().replace('_', "-"),
        _ => String::new(),
    };
    leaves(&item.tree).into_iter().map(|name| Import { root: root.clone(), name }).collect()
}

/// The first name of each path in `item`, derived traits included.
pub(super) fn mentioned(item: &Item) -> BTreeSet<String> {
    let mut names = Names::default();
    names.visit_item(item);
    names.0
}

#[derive(Default)]
struct Names(BTreeSet<String>);

impl Visit<'_> for Names {
    fn visit_path(&mut self, path: &Path) {
        self.0.extend(path.segments.first().map(|segment| segment.ident.to_string()));
        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, _: &Macro) {}

    fn visit_attribute(&mut self, attribute: &Attribute) {
        if attribute.path().is_ident("derive") {
            let derived = attribute.parse_nested_meta(|meta| {
                self.visit_path(&meta.path);
                Ok(())
            });
            derived.unwrap();
        }
    }
}
