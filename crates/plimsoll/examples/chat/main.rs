//! Chat with SmolLM2, from Hugging Face's own files. `docs/serving.md` has the steps.
//!
//! With no arguments, it checks a tiny random model against JAX.

mod check;
mod model;
mod sampler;
mod tokenizer;

use std::error::Error;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use plimsoll::{MIB, Runtime};

use self::model::Model;
use self::sampler::Sampler;
use self::tokenizer::Tokenizer;

const USAGE: &str =
    "usage: chat FOLDER [--int8] [--context N] [--temperature X] [--seed N] [--check]";
const TINY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/chat/tiny");
const OPENING: &str = "<|im_start|>system\nYou are a helpful assistant.<|im_end|>";
const END_OF_TURN: &[u8] = b"<|im_end|>";

struct Options {
    folder: PathBuf,
    /// The stem of the program's file, and of the weights'.
    name: &'static str,
    context: usize,
    temperature: f32,
    seed: u64,
}

fn main() -> ExitCode {
    run()
        .inspect_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn run() -> Result<(), Box<dyn Error>> {
    let mut words = std::env::args().skip(1);
    let Some(folder) = words.next() else { return check::check(Path::new(TINY)) };
    if folder.starts_with('-') {
        return Err(USAGE.into());
    }
    let mut options =
        Options { folder: folder.into(), name: "model", context: 1024, temperature: 0.6, seed: 0 };
    while let Some(word) = words.next() {
        let mut value = || words.next().ok_or(USAGE);
        match word.as_str() {
            "--int8" => options.name = "int8",
            "--context" => options.context = value()?.parse()?,
            "--temperature" => options.temperature = value()?.parse()?,
            "--seed" => options.seed = value()?.parse()?,
            "--check" => return check::check(&options.folder),
            _ => return Err(USAGE.into()),
        }
    }
    chat(&options)
}

/// Answers each line of standard input. An empty line starts a new conversation.
fn chat(
    Options { folder, name, context, temperature, seed }: &Options,
) -> Result<(), Box<dyn Error>> {
    let runtime = Runtime::new()?;
    let tokenizer = Tokenizer::load(&folder.join("tokenizer.json"))?;
    let mut model = Model::load(&runtime, folder, name, *context)?;
    let mut conversation = model.new_conversation()?;
    let (mut sampler, mut out) = (Sampler::new(*temperature, *seed), io::stdout());
    eprintln!("Ready, in {} MiB. An empty line starts afresh.", runtime.usage().total() / MIB);

    for line in io::stdin().lines() {
        let line = line?;
        if line.trim().is_empty() {
            conversation.clear();
            continue;
        }
        // The model has not yet read the mark with which it ended its last turn.
        let before = if model.room(&conversation)? == *context { OPENING } else { "<|im_end|>" };
        let turn = format!("{before}\n<|im_start|>user\n{line}<|im_end|>\n<|im_start|>assistant\n");
        let prompt = tokenizer.encode(&turn);
        if prompt.len() > model.room(&conversation)? {
            eprintln!("That does not fit the context. Start afresh, or raise --context.");
            continue;
        }
        let mut token = sampler.sample(model.read(&mut conversation, &prompt)?);
        let (start, mut count) = (Instant::now(), 0_u32);
        while tokenizer.decode(token) != END_OF_TURN && model.room(&conversation)? > 0 {
            out.write_all(tokenizer.decode(token))?;
            out.flush()?;
            token = sampler.sample(model.read(&mut conversation, &[token])?);
            count += 1;
        }
        writeln!(out)?;
        eprintln!(
            "({count} tokens, {:.0} a second)",
            f64::from(count) / start.elapsed().as_secs_f64()
        );
    }
    Ok(())
}
