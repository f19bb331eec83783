//! A window that slides over the text, with the scanning that both parsers share.
//!
//! A program's text can be gigabytes of hex, so only a window of it is held. A parser that will
//! have to come back to some point *pins* it, and the window then grows rather than let it go:
//!
//! ```text
//! ... dropped ...|..........[pinned]..........[next]...........|... not yet read ...
//!                base       <---------------- window ---------->
//! ```
//!
//! Terminal colour codes are removed as the text comes in. A failed read, or a request to stop,
//! looks like the end of the text and is reported afterwards, so scanning itself never fails.
//!
//! The scanner also counts what a parser builds from the text, so that a refusal can name its line.
//! What belongs to one op is *held*, and released when that op is done. What lasts to the end of the
//! text is *kept*.

use std::fmt::Display;
use std::io::{self, Read};

use plimsoll_tensor::{Allowance, Error, Owner, Result, Watch};
use smol_str::SmolStr;

use crate::Context;
use crate::excerpt::{EXCERPT_BYTES, Excerpt};

/// How much is read at once: enough to repay a system call, and little enough to stay in the cache.
const CHUNK: usize = 32 * 1024;
/// The first reads are shorter, so that a small program needs only a small window.
const FIRST_CHUNK: usize = 2 * 1024;
/// For the parts of an op that are too small to count one by one, and a visitor's work on them.
pub(crate) const WORKING_BYTES: usize = 6 * 1024;
/// How many times a string's length is held. Its vector may be half empty while it is copied out,
/// and later it lives beside the copies of a fingerprint and of the IR.
pub(crate) const STRING_COPIES: usize = 5;
/// A shorter string is stored inside its `SmolStr`.
const INLINE_BYTES: usize = 23;
const ESCAPE: u8 = 0x1B;

pub(crate) struct Scanner<'a> {
    name: &'a str,
    reader: &'a mut dyn Read,
    watch: &'a Watch,
    /// The offset at which [`poll`](Self::poll) last looked at the watch.
    polled_at: usize,
    window: Vec<u8>,
    /// The offset in the text of the window's first byte.
    base: usize,
    /// The index in the window of the next byte.
    next: usize,
    line: u32,
    line_start: usize,
    /// The offset from which nothing may leave the window.
    pinned: Option<usize>,
    /// Whether `#` starts a comment, as it does where a jaxpr shows its lines of Python.
    pub(crate) has_hash_comments: bool,
    in_colour_code: bool,
    is_drained: bool,
    failure: Option<Error>,
    held: usize,
    /// For the window, and for what is held and kept.
    allowance: Allowance,
}

/// A point in the text.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Position {
    pub(crate) offset: usize,
    pub(crate) line: u32,
    line_start: usize,
}

impl Position {
    pub(crate) fn column(self) -> usize {
        self.offset - self.line_start
    }
}

pub(crate) fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'$')
}

/// The heap that a `SmolStr` of `len` bytes takes.
pub(crate) fn string_bytes(len: usize) -> usize {
    if len > INLINE_BYTES { len + 3 * size_of::<usize>() } else { 0 }
}

impl<'a> Scanner<'a> {
    pub(crate) fn new(
        name: &'a str,
        reader: &'a mut dyn Read,
        context: &Context<'a>,
    ) -> Result<Self> {
        Ok(Self {
            name,
            reader,
            watch: context.watch,
            polled_at: 0,
            window: Vec::new(),
            base: 0,
            next: 0,
            line: 1,
            line_start: 0,
            pinned: None,
            has_hash_comments: false,
            in_colour_code: false,
            is_drained: false,
            failure: None,
            held: 0,
            allowance: Allowance::of(context.store.ledger(), Owner::Programs, WORKING_BYTES)
                .map_err(|refusal| Error::from(refusal).at(name))?,
        })
    }

    pub(crate) fn name(&self) -> &'a str {
        self.name
    }

    /// Fails if reading did. Otherwise it frees the window, and returns what counts the rest.
    pub(crate) fn finish(self) -> Result<Allowance> {
        let Self { window, mut allowance, failure, name, .. } = self;
        let bytes = window.capacity();
        drop(window);
        allowance.refund(bytes);
        failure.map_or(Ok(allowance), |error| Err(error.at(name)))
    }

    /// Counts `bytes` that are about to be allocated, until the decoding ends.
    #[inline]
    pub(crate) fn keep(&mut self, bytes: usize) -> Result<()> {
        self.allowance.charge(bytes).map_err(|refusal| self.locate(refusal.into()))
    }

    /// Counts `bytes` that are about to be allocated, until they are [released](Self::release).
    #[inline]
    pub(crate) fn hold(&mut self, bytes: usize) -> Result<()> {
        self.keep(bytes).map(|()| self.held += bytes)
    }

    /// A mark for [`release`](Self::release).
    pub(crate) fn held(&self) -> usize {
        self.held
    }

    /// Stops counting what has been held since `mark`.
    pub(crate) fn release(&mut self, mark: usize) {
        self.allowance.refund(self.held - mark);
        self.held = mark;
    }

    /// The unread bytes in the window: at least `count`, unless the text ends first.
    #[inline]
    pub(crate) fn ahead(&mut self, count: usize) -> &[u8] {
        if self.window.len() - self.next < count {
            self.fill(count);
        }
        &self.window[self.next..]
    }

    #[cold]
    #[inline(never)]
    fn fill(&mut self, count: usize) {
        while self.window.len() - self.next < count && !self.is_drained {
            if let Err(error) = self.read_chunk() {
                (self.failure, self.is_drained) = (Some(error), true);
            }
        }
    }

    /// For a loop over pinned text, which reads no chunk: fails if the watch says to stop. It looks
    /// once for each chunk's worth of text that has been passed.
    #[inline]
    pub(crate) fn poll(&mut self) -> Result<()> {
        let offset = self.base + self.next;
        if offset.abs_diff(self.polled_at) >= CHUNK {
            self.polled_at = offset;
            self.watch.check().inspect_err(|&stopped| self.failure = Some(stopped.into()))?;
        }
        Ok(())
    }

    fn read_chunk(&mut self) -> Result<()> {
        self.watch.check()?;
        let needed = self.pinned.map_or(self.next, |offset| offset - self.base);
        // A little of what has been passed is kept, for the excerpt in a message.
        let spent = needed.saturating_sub(EXCERPT_BYTES);
        self.window.drain(..spent);
        (self.base, self.next) = (self.base + spent, self.next - spent);

        let len = self.window.len();
        let chunk = ((self.base + len) / 4).clamp(FIRST_CHUNK, CHUNK);
        // One byte more than is read, or `read_to_end` would grow a full window by itself.
        if len + chunk >= self.window.capacity() {
            let capacity = len + len / 4 + chunk + 2 * EXCERPT_BYTES;
            self.allowance.charge(capacity - self.window.capacity())?;
            let refused = |_| Error::over_limit("the system cannot hold the text");
            self.window.try_reserve_exact(capacity - len).map_err(refused)?;
        }
        let outcome = io::Read::take(&mut *self.reader, chunk as u64).read_to_end(&mut self.window);
        self.is_drained = self.window.len() - len < chunk;
        self.strip_colour_codes(len);
        Ok(outcome.map(drop)?)
    }

    fn strip_colour_codes(&mut self, from: usize) {
        if !self.in_colour_code && memchr::memchr(ESCAPE, &self.window[from..]).is_none() {
            return;
        }
        let mut kept = from;
        for index in from..self.window.len() {
            let byte = self.window[index];
            if self.in_colour_code || byte == ESCAPE {
                self.in_colour_code = matches!(byte, ESCAPE | b'[' | b';' | b'0'..=b'9');
            } else {
                self.window[kept] = byte;
                kept += 1;
            }
        }
        self.window.truncate(kept);
    }

    /// The very next byte, or 0 at the end.
    #[inline]
    pub(crate) fn peek_raw(&mut self) -> u8 {
        self.ahead(1).first().copied().unwrap_or(0)
    }

    /// Passes bytes that [`ahead`](Self::ahead) has shown, none of them a newline.
    #[inline]
    pub(crate) fn advance(&mut self, count: usize) {
        self.next += count;
    }

    /// Passes and returns the very next byte.
    #[inline]
    pub(crate) fn bump(&mut self) -> Option<u8> {
        let byte = *self.ahead(1).first()?;
        self.next += 1;
        if byte == b'\n' {
            (self.line, self.line_start) = (self.line.saturating_add(1), self.base + self.next);
        }
        Some(byte)
    }

    /// Passes the rest of the line, and says whether there is another.
    pub(crate) fn skip_line(&mut self) -> bool {
        loop {
            let ahead = self.ahead(1);
            match (memchr::memchr(b'\n', ahead), ahead.len()) {
                (_, 0) => return false,
                (None, len) => self.advance(len),
                (Some(len), _) => {
                    self.advance(len);
                    return self.bump().is_some();
                }
            }
        }
    }

    /// Passes white space and comments, and returns the next byte, or 0 at the end.
    #[inline]
    pub(crate) fn peek(&mut self) -> u8 {
        match self.window.get(self.next) {
            Some(&byte) if byte > b' ' && byte != b'/' && byte != b'#' => byte,
            _ => self.peek_after_space(),
        }
    }

    #[inline(never)]
    fn peek_after_space(&mut self) -> u8 {
        loop {
            match self.peek_raw() {
                b' ' | b'\t' | b'\r' => self.advance(1),
                b'\n' => drop(self.bump()),
                b'/' if self.ahead(2).starts_with(b"//") => drop(self.skip_line()),
                b'#' if self.has_hash_comments => drop(self.skip_line()),
                byte => return byte,
            }
        }
    }

    pub(crate) fn is_at_end(&mut self) -> bool {
        self.peek() == 0 && self.ahead(1).is_empty()
    }

    /// Whether `token` comes next. One that ends in a letter must not go on as a longer word.
    #[inline(never)]
    pub(crate) fn sees(&mut self, token: &str) -> bool {
        let token = token.as_bytes();
        self.peek() == token[0]
            && self.ahead(token.len() + 1).strip_prefix(token).is_some_and(|rest| {
                let ends_in_letter = token[token.len() - 1].is_ascii_alphabetic();
                !(ends_in_letter && rest.first().is_some_and(|&byte| is_word(byte)))
            })
    }

    #[inline(never)]
    pub(crate) fn eat(&mut self, token: &str) -> bool {
        let is_next = self.sees(token);
        if is_next {
            self.advance(token.len());
        }
        is_next
    }

    #[inline(never)]
    pub(crate) fn expect(&mut self, token: &str) -> Result<()> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(format_args!("`{token}`"))) }
    }

    /// The run of ASCII bytes that `belongs` accepts, starting at the very next.
    #[inline(never)]
    pub(crate) fn take_while(&mut self, belongs: impl Fn(u8) -> bool) -> &str {
        let mut len = 0;
        loop {
            let rest = &self.ahead(len + 1)[len..];
            let run = rest.iter().take_while(|&&byte| belongs(byte)).count();
            len += run;
            if run < rest.len() || rest.is_empty() {
                break;
            }
        }
        self.advance(len);
        str::from_utf8(&self.window[self.next - len..self.next]).unwrap_or_default()
    }

    /// As [`take_while`](Self::take_while), as a copy that is held.
    pub(crate) fn copy_while(&mut self, belongs: impl Fn(u8) -> bool) -> Result<SmolStr> {
        let len = self.take_while(belongs).len();
        if len > INLINE_BYTES {
            self.hold(STRING_COPIES * string_bytes(len))?;
        }
        Ok(str::from_utf8(&self.window[self.next - len..self.next]).unwrap_or_default().into())
    }

    /// The next word, which a message would call `what`.
    pub(crate) fn word(&mut self, what: &str) -> Result<SmolStr> {
        if !is_word(self.peek()) {
            return Err(self.expected(what));
        }
        self.copy_while(is_word)
    }

    /// The next unsigned decimal integer.
    pub(crate) fn count(&mut self) -> Result<usize> {
        self.peek();
        let count = self.take_while(|byte| byte.is_ascii_digit()).parse::<isize>();
        count.map(|count| count as usize).map_err(|_| self.expected("a count that fits 63 bits"))
    }

    /// The characters that could make up a number, in any notation.
    pub(crate) fn numeral(&mut self) -> &str {
        self.peek();
        self.take_while(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'+' | b'-'))
    }

    pub(crate) fn position(&self) -> Position {
        Position { offset: self.base + self.next, line: self.line, line_start: self.line_start }
    }

    /// Keeps the text from here on, and returns what [`unpin`](Self::unpin) needs.
    pub(crate) fn pin(&mut self) -> Position {
        self.pinned.get_or_insert(self.base + self.next);
        self.position()
    }

    /// Ends a pin, and returns the text that was passed meanwhile.
    pub(crate) fn unpin(&mut self, start: Position) -> &[u8] {
        self.pinned.take_if(|offset| *offset == start.offset);
        self.since(start)
    }

    /// The pinned text from `start` to here.
    pub(crate) fn since(&self, start: Position) -> &[u8] {
        &self.window[start.offset - self.base..self.next]
    }

    /// Goes back or forth to a position in pinned text.
    pub(crate) fn seek(&mut self, position: Position) {
        self.next = position.offset - self.base;
        (self.line, self.line_start) = (position.line, position.line_start);
    }

    /// The place of the next token, with the text around it.
    pub(crate) fn excerpt(&mut self) -> Excerpt {
        self.peek();
        self.ahead(EXCERPT_BYTES);
        let column = self.base + self.next - self.line_start;
        let before = column.min(EXCERPT_BYTES / 2).min(self.next);
        Excerpt::new(self.line, column, before, &self.window[self.next - before..])
    }

    /// Puts the place of the next token on `error`.
    #[cold]
    pub(crate) fn locate(&mut self, error: Error) -> Error {
        self.excerpt().annotate(self.name, &error, None)
    }

    pub(crate) fn invalid(&mut self, message: impl Display) -> Error {
        self.locate(Error::invalid(message))
    }

    pub(crate) fn expected(&mut self, what: impl Display) -> Error {
        self.missing(&what)
    }

    #[cold]
    fn missing(&mut self, what: &dyn Display) -> Error {
        let reason =
            if self.is_at_end() { ", but the text ends here: is it cut short?" } else { "" };
        self.invalid(format_args!("expected {what}{reason}"))
    }
}
