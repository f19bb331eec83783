//! Comparing the example with what `reference.py` wrote.

use std::error::Error;
use std::fs;
use std::path::Path;

use plimsoll::Runtime;
use serde_json::Value;

use crate::model::{Model, greedy};
use crate::tokenizer::Tokenizer;

/// As in `reference.py`.
const CONTEXT: usize = 256;

/// Panics unless each prompt gets Hugging Face's tokens and then JAX's greedy answer.
pub(crate) fn check(folder: &Path) -> Result<(), Box<dyn Error>> {
    let cases: Vec<Value> = serde_json::from_slice(&fs::read(folder.join("reference.json"))?)?;
    let tokenizer = Tokenizer::load(&folder.join("tokenizer.json"))?;
    for name in ["model", "int8"] {
        let mut model = Model::load(&Runtime::new()?, folder, name, CONTEXT)?;
        for case in &cases {
            let text = case["text"].as_str().ok_or("a case has no text")?;
            let prompt = tokenizer.encode(text);
            assert_eq!(Value::from(&prompt[..]), case["tokens"], "the tokens of {text:?}");
            let decoded = prompt.iter().flat_map(|&token| tokenizer.decode(token));
            assert!(decoded.eq(text.as_bytes()), "the text of the tokens of {text:?}");

            let expected: Vec<i32> = serde_json::from_value(case[name].clone())?;
            let mut conversation = model.new_conversation()?;
            let mut answer = vec![greedy(model.read(&mut conversation, &prompt)?)];
            while answer.len() < expected.len() {
                answer.push(greedy(model.read(&mut conversation, &answer[answer.len() - 1..])?));
            }
            assert_eq!(answer, expected, "the answer of `{name}` to {text:?}");
        }
        println!("{name}.safetensors: {} prompts get JAX's greedy tokens", cases.len());
    }
    Ok(())
}
