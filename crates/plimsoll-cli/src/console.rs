//! What reaches the terminal, and the exit status. Nothing here panics on a closed pipe.

use std::fmt::{self, Display};
use std::io::{self, Write};
use std::process::ExitCode;

use clap::builder::styling::{AnsiColor, Style};
use plimsoll::{Error, ErrorKind, Result};
use serde_json::json;

const USAGE_STATUS: u8 = 2;

/// Writes to standard output, with colour only where it is wanted.
pub(crate) fn print(text: impl Display) -> Result<()> {
    let mut out = anstream::stdout().lock();
    write!(out, "{text}").and_then(|()| out.flush()).map_err(cannot_print)
}

pub(crate) fn warn(message: fmt::Arguments<'_>) {
    say(AnsiColor::Yellow.on_default(), "warning", &message);
}

/// Reports any failure, and gives the exit status.
pub(crate) fn finish(outcome: Result<()>, json: bool) -> ExitCode {
    outcome.map_or_else(|error| report_failure(&error, json).into(), |()| ExitCode::SUCCESS)
}

/// Prints `error`, and gives its exit status.
pub(crate) fn report_failure(error: &Error, json: bool) -> u8 {
    say(AnsiColor::Red.on_default(), "error", error);
    if json {
        print_failure(error.kind(), error);
    }
    match error.kind() {
        ErrorKind::OverLimit | ErrorKind::Cancelled => 3,
        _ => 1,
    }
}

/// Prints what the argument parser has to say, which may be help or the version.
pub(crate) fn finish_usage(usage: &clap::Error, json: bool) -> ExitCode {
    let printed = usage.print();
    if !usage.use_stderr() {
        return finish(printed.map_err(cannot_print), false);
    }
    if json {
        let text = usage.to_string();
        print_failure("usage", text.trim_start_matches("error: ").trim_end());
    }
    ExitCode::from(USAGE_STATUS)
}

/// `text` with every character that could drive a terminal spelled out, as in `\u{1b}`.
pub(crate) fn inert(text: &str) -> String {
    // Unicode's bidirectional controls, which can make a line read in another order.
    let reorders = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() || reorders(c) { safe.extend(c.escape_default()) } else { safe.push(c) }
    }
    safe
}

fn say(style: Style, label: &str, message: &dyn Display) {
    let lines: Vec<_> = message.to_string().lines().map(inert).collect();
    let (style, message) = (style.bold(), lines.join("\n"));
    // With standard error gone, only the exit status is left to tell.
    let _ = writeln!(anstream::stderr(), "{style}{label}:{style:#} {message}");
}

fn print_failure(kind: impl Display, message: impl Display) {
    let object = json!({ "error": { "kind": kind.to_string(), "message": message.to_string() } });
    // The failure is on standard error already.
    let _ = print_json(&object);
}

/// Prints one line of JSON, in which nothing can drive a terminal.
pub(crate) fn print_json(value: &serde_json::Value) -> Result<()> {
    let mut line = String::new();
    for c in value.to_string().chars() {
        // JSON has escaped the controls below a space, but not those above.
        if c.is_control() { line += &format!("\\u{:04x}", u32::from(c)) } else { line.push(c) }
    }
    print(format_args!("{line}\n"))
}

fn cannot_print(error: io::Error) -> Error {
    Error::from(error).at("cannot write to standard output")
}
