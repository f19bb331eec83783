//! Finds the functions in a macro's definition or call. Those are not Rust until they are expanded,
//! so this goes by tokens: `fn`, a name, and then braces before any semicolon.

use proc_macro2::{Delimiter, TokenStream, TokenTree};

use super::{FORMATTING_TRAITS, Finder};

impl Finder {
    pub(super) fn scan(&mut self, tokens: TokenStream) {
        let tokens = Vec::from_iter(tokens);
        let is = |at: usize, text: &str| match tokens.get(at) {
            Some(TokenTree::Ident(word)) => word == text,
            Some(TokenTree::Punct(mark)) => text.chars().eq([mark.as_char()]),
            _ => false,
        };
        let is_braces = |at: usize| matches!(&tokens[at], TokenTree::Group(group) if group.delimiter() == Delimiter::Brace);
        let end_of_item = |from| (from..tokens.len()).find(|&at| is_braces(at) || is(at, ";"));

        let mut at = 0;
        while at < tokens.len() {
            if FORMATTING_TRAITS.iter().any(|name| is(at, name)) && is(at + 1, "for") {
                at = end_of_item(at).unwrap_or(at);
            } else if let TokenTree::Group(group) = &tokens[at] {
                self.scan(group.stream());
            } else if is(at, "fn") {
                // With no name it is the type of a pointer.
                let name = match &tokens[at + 1..] {
                    [TokenTree::Ident(name), ..] => Some(name.to_string()),
                    [_, TokenTree::Ident(name), ..] if is(at + 1, "$") => Some(format!("${name}")),
                    _ => None,
                };
                let end = end_of_item(at).map(|end| &tokens[end]);
                if let (Some(name), Some(TokenTree::Group(body))) = (name, end) {
                    let is_const = (at.saturating_sub(2)..at).any(|before| is(before, "const"));
                    self.add(name, is_const, tokens[at].span(), body.span_open());
                }
            }
            at += 1;
        }
    }
}
