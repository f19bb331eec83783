//! Cuts an item down to what users can rely on.

use std::collections::BTreeSet;

use syn::{
    Attribute, Fields, FnArg, ImplItem, Item, ItemImpl, Pat, Signature, TraitItem, Visibility,
    parse_quote,
};

use super::names::{declared, mentioned};

/// Macros are not expanded. These make a part of the API, which their uses spell out.
const TABLES: [&str; 4] = ["elements", "indices", "schedules", "walk_tuples"];
/// And these one that their definitions do.
const TEMPLATES: [&str; 2] = ["mask_setter", "moment_setters"];

/// Whether `item` is `pub`, and not hidden.
pub(super) fn is_exported(item: &Item) -> bool {
    let (visibility, attributes) = match item {
        Item::Const(item) => (&item.vis, &item.attrs),
        Item::Enum(item) => (&item.vis, &item.attrs),
        Item::Fn(item) => (&item.vis, &item.attrs),
        Item::Mod(item) => (&item.vis, &item.attrs),
        Item::Struct(item) => (&item.vis, &item.attrs),
        Item::Trait(item) => (&item.vis, &item.attrs),
        Item::Type(item) => (&item.vis, &item.attrs),
        Item::Use(item) => (&item.vis, &item.attrs),
        _ => return false,
    };
    exports(visibility, &mut attributes.clone())
}

/// The promised name that `item` belongs to, and its outline, if there is one.
pub(super) fn outline(
    mut item: Item,
    promised: &BTreeSet<String>,
    private: &BTreeSet<String>,
) -> Option<(String, Item)> {
    let (is_public, mut name) = (is_exported(&item), declared(&item));
    match &mut item {
        Item::Const(item) => {
            name = Some(item.ident.to_string());
            is_shown(&mut item.attrs);
        }
        Item::Fn(item) => {
            name = Some(item.sig.ident.to_string());
            item.block.stmts.clear();
            drop_mut(&mut item.sig);
            is_shown(&mut item.attrs);
        }
        Item::Struct(item) => {
            keep_fields(&mut item.fields, exports);
            is_shown(&mut item.attrs);
        }
        Item::Enum(item) => {
            for mut variant in std::mem::take(&mut item.variants) {
                keep_fields(&mut variant.fields, |_, attributes| is_shown(attributes));
                item.variants.extend(is_shown(&mut variant.attrs).then_some(variant));
            }
            is_shown(&mut item.attrs);
        }
        Item::Trait(item) => {
            for member in &mut item.items {
                if let TraitItem::Fn(member) = member {
                    member.default.iter_mut().for_each(|body| body.stmts.clear());
                }
            }
            is_shown(&mut item.attrs);
        }
        Item::Impl(block) => return Some((outline_impl(block, promised, private)?, item)),
        Item::Macro(mac) => {
            let name = mac.ident.as_ref().or(mac.mac.path.get_ident())?.to_string();
            let is_listed = match mac.ident {
                None => TABLES.contains(&&*name),
                Some(_) if mac.attrs.contains(&parse_quote!(#[macro_export])) => {
                    // Its one rule's pattern is promised, and not what that expands to.
                    let pattern = mac.mac.tokens.clone().into_iter().next();
                    mac.mac.tokens = parse_quote!(#pattern => {});
                    true
                }
                Some(_) => TEMPLATES.contains(&&*name),
            };
            return is_listed.then_some((name, item));
        }
        _ => {}
    }
    Some((name.filter(|name| is_public && promised.contains(name))?, item))
}

/// Returns the promised type that `block` is for, or else the promised name that it is about.
fn outline_impl(
    block: &mut ItemImpl,
    promised: &BTreeSet<String>,
    private: &BTreeSet<String>,
) -> Option<String> {
    let header = mentioned(&Item::Impl(ItemImpl { items: Vec::new(), ..block.clone() }));
    block.items.retain_mut(|member| match member {
        ImplItem::Const(member) => exports(&member.vis, &mut member.attrs),
        ImplItem::Fn(member) => {
            member.block.stmts.clear();
            drop_mut(&mut member.sig);
            exports(&member.vis, &mut member.attrs)
        }
        _ => true,
    });
    let is_empty = block.trait_.is_none() && block.items.is_empty();
    if is_empty || !is_shown(&mut block.attrs) || !header.is_disjoint(private) {
        return None;
    }
    let ty = &block.self_ty;
    let own = mentioned(&parse_quote!(type T = #ty;));
    own.intersection(promised).chain(header.intersection(promised)).next().cloned()
}

/// Whether a parameter is `mut` is the body's business.
fn drop_mut(signature: &mut Signature) {
    for input in &mut signature.inputs {
        match input {
            FnArg::Receiver(receiver) => receiver.mutability = None,
            FnArg::Typed(typed) => {
                if let Pat::Ident(name) = &mut *typed.pat {
                    name.mutability = None;
                }
            }
        }
    }
}

fn keep_fields(fields: &mut Fields, keep: fn(&Visibility, &mut Vec<Attribute>) -> bool) {
    let list = match fields {
        Fields::Named(fields) => &mut fields.named,
        Fields::Unnamed(fields) => &mut fields.unnamed,
        Fields::Unit => return,
    };
    let all = std::mem::take(list).into_iter();
    list.extend(all.filter_map(|mut field| keep(&field.vis, &mut field.attrs).then_some(field)));
}

fn exports(visibility: &Visibility, attributes: &mut Vec<Attribute>) -> bool {
    is_shown(attributes) && matches!(visibility, Visibility::Public(_))
}

/// Also drops the attributes that promise nothing.
fn is_shown(attributes: &mut Vec<Attribute>) -> bool {
    let is_hidden = attributes.contains(&parse_quote!(#[doc(hidden)]));
    let promises = ["cfg", "default", "derive", "non_exhaustive", "repr"];
    attributes.retain(|attribute| promises.iter().any(|name| attribute.path().is_ident(name)));
    !is_hidden
}
