//! Reads from the source what each crate promises: what its root exports and does not hide.

mod names;
mod outline;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use syn::{Item, parse_quote};

use self::names::{Import, declared, imports, mentioned};
use self::outline::{is_exported, outline};

/// The crates that offer an API.
const CRATES: [&str; 9] = [
    "plimsoll",
    "plimsoll-cache",
    "plimsoll-compact",
    "plimsoll-decode",
    "plimsoll-exec",
    "plimsoll-gauge",
    "plimsoll-ir",
    "plimsoll-optim",
    "plimsoll-tensor",
];
/// It offers none, but defines some types that the others export.
const SYNC: &str = "plimsoll-sync";
/// The other crates whose types and traits the API may name.
const STABLE: [&str; 3] = ["std", "bytemuck", "half"];

pub(crate) struct Workspace(BTreeMap<&'static str, Crate>);

#[derive(Default)]
struct Crate {
    files: Vec<Vec<Item>>,
    /// Each path that users may write, from the crate's root.
    paths: BTreeSet<String>,
    promised: BTreeSet<String>,
}

impl Workspace {
    pub(crate) fn read() -> Self {
        let source = |name| Path::new("../crates").join(name).join("src");
        let mut crates = BTreeMap::new();
        for name in CRATES.into_iter().chain([SYNC]) {
            let mut files = Vec::new();
            read_files(&source(name), &mut files);
            crates.insert(name, Crate { files, ..Crate::default() });
        }
        for name in CRATES {
            for (module, Import { root, name: item }) in exports(&source(name).join("lib.rs"), "") {
                let origin = crates.get_mut(root.as_str()).map(|origin| &mut origin.promised);
                let is_foreign = origin.is_some() || STABLE.contains(&root.as_str());
                origin.into_iter().for_each(|promised| _ = promised.insert(item.clone()));
                let from = if is_foreign { format!(" // from {root}") } else { String::new() };
                let own = crates.get_mut(name).unwrap();
                own.paths.insert(format!("pub use {module}{item};{from}\n"));
                own.promised.insert(item);
            }
        }
        Self(crates)
    }

    /// Each crate's name, and the text of all that it promises.
    pub(crate) fn outlines(&self) -> impl Iterator<Item = (&'static str, String)> {
        self.0.iter().map(|(&name, own)| {
            let items = own.files.iter().flat_map(|file| own.promised_in(file));
            let sorted: BTreeSet<_> = items
                .map(|(subject, item)| (subject, matches!(item, Item::Impl(_)), print(&item)))
                .collect();
            let items = sorted.into_iter().map(|(.., text)| text);
            (name, own.paths.iter().cloned().chain(items).collect())
        })
    }

    /// Where a promised item names a hidden type, or one of a crate that is not stable.
    pub(crate) fn leaks(&self) -> Vec<String> {
        let mut leaks = Vec::new();
        for (name, own) in &self.0 {
            for file in &own.files {
                let unpromised = self.unpromised_in(own, file);
                for (subject, item) in own.promised_in(file) {
                    for leak in mentioned(&item).intersection(&unpromised) {
                        leaks.push(format!("{name}: `{subject}` names `{leak}`"));
                    }
                }
            }
        }
        leaks
    }

    /// The names in a file's scope that users cannot rely on. A trait of its own may be a seal.
    fn unpromised_in(&self, own: &Crate, file: &[Item]) -> BTreeSet<String> {
        let imported = file.iter().flat_map(imports).filter(|Import { root, name }| {
            let origin = self.0.get(root.as_str()).unwrap_or(own);
            !STABLE.contains(&root.as_str()) && !origin.promised.contains(name)
        });
        let types = file.iter().filter(|item| !matches!(item, Item::Trait(_))).filter_map(declared);
        let types = types.filter(|name| !own.promised.contains(name));
        imported.map(|import| import.name).chain(types).collect()
    }
}

impl Crate {
    /// The outline of each promised item of a file, after the name that it belongs to.
    fn promised_in(&self, file: &[Item]) -> Vec<(String, Item)> {
        let sealed = file.iter().filter_map(|item| match item {
            Item::Mod(inner) if inner.ident == "sealed" => Some(&inner.content.as_ref()?.1),
            _ => None,
        });
        let all = self.files.iter().chain(sealed).flatten().filter_map(declared);
        let mut private: BTreeSet<_> = all.filter(|name| !self.promised.contains(name)).collect();
        // A file's own type may have the name of a promised one.
        private.extend(file.iter().filter(|item| !is_exported(item)).filter_map(declared));
        file.iter().filter_map(|item| outline(item.clone(), &self.promised, &private)).collect()
    }
}

/// What the module at `path` exports, after the path of the module that it is in.
fn exports(path: &Path, module: &str) -> Vec<(String, Import)> {
    let mut found = Vec::new();
    for item in parse(path).into_iter().filter(is_exported) {
        let own = |name: String| (module.into(), Import { root: "self".into(), name });
        match &item {
            Item::Mod(inner) => {
                let path = path.with_file_name(inner.ident.to_string()).join("mod.rs");
                found.extend(exports(&path, &format!("{module}{}::", inner.ident)));
            }
            Item::Const(constant) => found.push(own(constant.ident.to_string())),
            Item::Fn(function) => found.push(own(function.sig.ident.to_string())),
            _ => found.extend(declared(&item).map(own)),
        }
        found.extend(imports(&item).into_iter().map(|import| (module.into(), import)));
    }
    found
}

fn read_files(path: &Path, files: &mut Vec<Vec<Item>>) {
    match fs::read_dir(path) {
        Ok(folder) => folder.for_each(|entry| read_files(&entry.unwrap().path(), files)),
        Err(_) => files.push(parse(path)),
    }
}

/// Documentation goes first, since syn would keep what is inside a macro.
fn parse(path: &Path) -> Vec<Item> {
    let text = fs::read_to_string(path).unwrap();
    let code: Vec<_> = text.lines().filter(|line| !line.trim_start().starts_with("///")).collect();
    syn::parse_file(&code.join("\n")).unwrap().items
}

fn print(item: &Item) -> String {
    prettyplease::unparse(&parse_quote!(#item))
}
