//! A language model that serves any number of conversations, each with a state of its own.

use std::path::Path;

use plimsoll::{Arena, Error, Executor, Result, Runtime, State};

/// How many tokens of a prompt are read in one run.
const CHUNK: usize = 32;

pub(crate) struct Model {
    /// Reads a chunk of a prompt.
    prefill: Executor<'static>,
    /// Reads one token.
    decode: Executor<'static>,
    arena: Arena,
    logits: Vec<f32>,
    /// The most tokens that a conversation can have.
    context: usize,
}

impl Model {
    /// Loads `name.exported` and `name.safetensors`, as `export.py` leaves them in `folder`.
    pub(crate) fn load(
        runtime: &Runtime,
        folder: &Path,
        name: &str,
        context: usize,
    ) -> Result<Self> {
        let program = runtime.load(folder.join(format!("{name}.exported")))?;
        let weights = runtime.load_weights(folder.join(format!("{name}.safetensors")))?;
        // The two executors share their weights, and hold nothing else: each run borrows the rest.
        let bind = |weights, length| {
            let binder = program.binder().weights(weights).replace("state", "state");
            let binder = binder.dimension("context", context).dimension("length", length);
            binder.without_buffers().without_arena().bind()
        };
        let prefill = bind(weights.clone(), CHUNK.min(context))?;
        let decode = bind(weights, 1)?;
        let mut arena = runtime.arena();
        arena.fit(&prefill)?;
        arena.fit(&decode)?;
        let logits = vec![0.0; decode.results().port("logits")?.ty().elements()];
        Ok(Self { prefill, decode, arena, logits, context })
    }

    pub(crate) fn new_conversation(&self) -> Result<State> {
        self.decode.new_state()
    }

    /// How many more tokens `conversation` has room for.
    pub(crate) fn room(&self, conversation: &State) -> Result<usize> {
        Ok(self.context - conversation.get::<i32>("position")?[0] as usize)
    }

    /// Adds `tokens` to `conversation`, and returns the logits of the token after them.
    pub(crate) fn read(&mut self, conversation: &mut State, mut tokens: &[i32]) -> Result<&[f32]> {
        if tokens.len() > self.room(conversation)? {
            return Err(Error::over_limit("the conversation is longer than the context"));
        }
        while !tokens.is_empty() {
            // A chunk's padding is written to the cache too, so all of the chunk must fit there.
            let is_chunk = tokens.len() > 1 && self.room(conversation)? >= CHUNK;
            let (executor, length) =
                if is_chunk { (&mut self.prefill, CHUNK) } else { (&mut self.decode, 1) };
            let (now, later) = tokens.split_at(length.min(tokens.len()));
            let mut padded = [0; CHUNK];
            padded[..now.len()].copy_from_slice(now);
            (executor.lend().state(conversation).arena(&mut self.arena))
                .argument("tokens", &padded[..length])
                .argument("count", &[now.len() as i32])
                .result("logits", &mut self.logits)
                .run()?;
            tokens = later;
        }
        Ok(&self.logits)
    }
}

/// The likeliest token.
pub(crate) fn greedy(logits: &[f32]) -> i32 {
    let better =
        |best: usize, token: usize| if logits[token] > logits[best] { token } else { best };
    (0..logits.len()).fold(0, better) as i32
}
