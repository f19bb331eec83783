//! SmolLM2's tokenizer: byte-pair encoding of words, with each digit a word of its own.
//!
//! It keeps this example free of dependencies. For other models, use the `tokenizers` crate.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use plimsoll::{Error, Result};
use serde_json::Value;

pub(crate) struct Tokenizer {
    ids: HashMap<Vec<u8>, i32>,
    texts: HashMap<i32, Vec<u8>>,
    /// For each pair of tokens that is merged, how early that is done, and the token it makes.
    merges: HashMap<[i32; 2], (usize, i32)>,
    /// Such as `<|im_end|>`, which are tokens wherever they stand.
    marks: Vec<String>,
}

impl Tokenizer {
    pub(crate) fn load(path: &Path) -> Result<Self> {
        let text = fs::read(path).map_err(|error| Error::from(error).at(path.display()))?;
        let parsed = serde_json::from_slice(&text).ok().and_then(|json| Self::parse(&json));
        parsed.ok_or_else(|| Error::invalid("not a byte-level BPE tokenizer").at(path.display()))
    }

    fn parse(json: &Value) -> Option<Self> {
        // The file writes each byte as one character: itself if that is visible, and otherwise the
        // next one that is free from U+0100 on.
        let is_visible = |byte: &u8| matches!(byte, b'!'..=b'~' | 0xA1..=0xAC | 0xAE..);
        let hidden: Vec<_> = (0..=u8::MAX).filter(|byte| !is_visible(byte)).collect();
        let byte = |c: char| u8::try_from(c).ok().or_else(|| hidden.get(c as usize - 256).copied());
        let bytes = |text: &str| text.chars().map(byte).collect::<Option<Vec<_>>>();

        let vocabulary = json["model"]["vocab"].as_object()?.iter();
        let ids = vocabulary.map(|(text, id)| Some((bytes(text)?, id.as_i64()? as i32)));
        let ids: HashMap<_, _> = ids.collect::<Option<_>>()?;
        let id = |text: &str| ids.get(&bytes(text)?).copied();
        let merges = json["model"]["merges"].as_array()?.iter().enumerate().map(|(rank, pair)| {
            let as_list = || Some((pair[0].as_str()?, pair[1].as_str()?));
            let (a, b) = pair.as_str().and_then(|pair| pair.split_once(' ')).or_else(as_list)?;
            Some(([id(a)?, id(b)?], (rank, id(&format!("{a}{b}"))?)))
        });
        let marks = json["added_tokens"].as_array()?.iter();
        let marks = marks.map(|mark| mark["content"].as_str().map(String::from));
        Some(Self {
            merges: merges.collect::<Option<_>>()?,
            marks: marks.collect::<Option<_>>()?,
            texts: ids.iter().map(|(text, &id)| (id, text.clone())).collect(),
            ids,
        })
    }

    pub(crate) fn encode(&self, mut text: &str) -> Vec<i32> {
        let mut tokens = Vec::new();
        while !text.is_empty() {
            let marks = self.marks.iter().filter_map(|mark| Some((text.find(mark)?, mark.len())));
            let (start, len) = marks.min().unwrap_or((text.len(), 0));
            let mut plain = &text[..start];
            while !plain.is_empty() {
                let (word, rest) = plain.split_at(word_len(plain));
                tokens.extend(self.encode_word(word));
                plain = rest;
            }
            tokens.extend(self.ids.get(&text.as_bytes()[start..start + len]));
            text = &text[start + len..];
        }
        tokens
    }

    /// A token may end in the middle of a character, so this gives bytes.
    pub(crate) fn decode(&self, token: i32) -> &[u8] {
        self.texts.get(&token).map_or(&[], Vec::as_slice)
    }

    fn encode_word(&self, word: &str) -> Vec<i32> {
        let mut tokens: Vec<_> =
            word.bytes().filter_map(|byte| self.ids.get(&[byte][..]).copied()).collect();
        let merge = |(at, pair): (usize, &[i32])| Some((*self.merges.get(pair)?, at));
        while let Some(((_, merged), at)) = tokens.windows(2).enumerate().filter_map(merge).min() {
            tokens.splice(at..at + 2, [merged]);
        }
        tokens
    }
}

/// The bytes of the first word of `text`: a digit, an ending such as `'ll`, letters or other signs
/// with the space before them, or white space.
fn word_len(text: &str) -> usize {
    let run = |text: &str, is_in: &dyn Fn(char) -> bool| {
        text.len() - text.trim_start_matches(is_in).len()
    };
    let is_letter = |c: char| c.is_alphabetic() && !c.is_numeric();
    let is_sign = |c: char| !c.is_alphanumeric() && !c.is_whitespace();
    let endings = ["'s", "'t", "'re", "'ve", "'m", "'ll", "'d"];
    if let Some(ending) = endings.iter().find(|ending| text.starts_with(**ending)) {
        return ending.len();
    }
    if let Some(digit) = text.chars().next().filter(|c| c.is_numeric()) {
        return digit.len_utf8();
    }
    let rest = text.strip_prefix(' ').unwrap_or(text);
    if let len @ 1.. = run(rest, &is_letter).max(run(rest, &is_sign)) {
        return text.len() - rest.len() + len;
    }
    // White space leaves its last character to a word that follows, unless that is all there is.
    let (space, rest) = text.split_at(run(text, &char::is_whitespace));
    match space.char_indices().last() {
        Some((last @ 1.., _)) if rest.starts_with(|c: char| !c.is_numeric()) => last,
        _ => space.len(),
    }
}
