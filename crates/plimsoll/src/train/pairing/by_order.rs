//! Pairing for a program with no names, whose results are the loss, then any auxiliary results,
//! and last the gradients, in the order of their arguments.
//!
//! The hard case has more results than are needed. A spare one may be auxiliary, or the gradient
//! of an argument that JAX differentiated and the user then froze. With `a` trained and `b` frozen:
//!
//! ```text
//! arguments   a: f32[3]   b: f32[3]   x: f32[8,3]
//! results     f32[]       f32[3]      f32[3]
//! reading 1   loss        gradient a  gradient b
//! reading 2   loss        auxiliary   gradient a
//! ```
//!
//! Nothing tells these apart, so this program is refused. If `b` were `f32[5]`, only reading 1
//! would fit. So every reading that fits the types is followed, and they must all agree.

use plimsoll_ir::compatible;
use plimsoll_tensor::{Error, Result, TensorType};

use super::{EXPECTED, Pair};
use crate::matching::{Matcher, Role};
use crate::signature::Port;

/// The most partial readings to follow, which bounds the search to a few milliseconds and 8 MB. It
/// takes over a thousand frozen arguments of one type to pass it, and that is refused as ambiguous.
const MAX_READINGS: usize = 1 << 19;

#[derive(Clone, Copy)]
enum Argument<'a> {
    /// It must have a gradient.
    Trained(&'a TensorType),
    /// It may have one.
    Untrained(&'a TensorType),
    /// Compaction removed it, but would have left any gradient, whose type is then unknown.
    Removed,
}

#[derive(Debug, PartialEq)]
enum Verdict {
    /// The gradient of each trained argument.
    Agreed(Vec<usize>),
    Ambiguous,
    NothingFits,
}

pub(super) fn pair(results: &[Port], matcher: &Matcher) -> Result<Vec<Pair>> {
    let (params, state) = (matcher.with_role(Role::Param), matcher.with_role(Role::State));
    let needed = 1 + state.len() + params.len();
    let refusal = |advice: &str| {
        let (results, params, state) = (results.len(), params.len(), state.len());
        Error::invalid(format!(
            "there are {results} results with no names, which cannot be told apart into a loss, \
             {state} tensors of state and {params} gradients; {advice}"
        ))
    };
    let spare = results.len().checked_sub(needed).ok_or_else(|| refusal(EXPECTED))?;
    let tensors = state.iter().chain(&params).map(|&(tensor, _)| tensor);
    if spare == 0 {
        return Ok(tensors.zip(1..).collect());
    }
    let types: Vec<_> = results.iter().map(Port::ty).collect();
    match find_gradients(&arguments(matcher, spare), &types) {
        Verdict::Agreed(gradients) if state.is_empty() => Ok(tensors.zip(gradients).collect()),
        Verdict::Ambiguous => Err(refusal(
            "an argument that is not trained has the type of one that is, and may have a gradient \
             too. Export the program with its names, or differentiate only what is trained",
        )),
        _ => Err(refusal(EXPECTED)),
    }
}

/// The arguments as they were first exported, where at most `spare` untrained ones have gradients.
fn arguments(matcher: &Matcher, spare: usize) -> Vec<Argument<'_>> {
    let (mut arguments, mut expected) = (Vec::new(), 0);
    for (port, tensor) in matcher.arguments() {
        // A captured constant has no position, and no gradient.
        let Some(position) = port.position() else { continue };
        let removed = position.saturating_sub(expected).min(spare);
        arguments.extend(std::iter::repeat_n(Argument::Removed, removed.min(MAX_READINGS)));
        expected = position + 1;
        arguments.push(match tensor {
            Some(tensor) if tensor.role == Role::Param => Argument::Trained(port.ty()),
            _ => Argument::Untrained(port.ty()),
        });
    }
    arguments
}

/// One way to hand the last results to the last arguments.
#[derive(Clone, Copy)]
struct Reading {
    /// How many results come before those that it has handed out.
    left: usize,
    /// The gradients that it has chosen, as the head of a list in `links`.
    chosen: Option<usize>,
    /// Whether another reading came to the same `left` with other choices.
    has_rival: bool,
}

/// Works back from the last argument and the last result, as one would match a regular expression
/// in which each untrained argument is optional.
fn find_gradients(arguments: &[Argument<'_>], results: &[&TensorType]) -> Verdict {
    let is_trained = |argument: &Argument<'_>| matches!(argument, Argument::Trained(_));
    let first = arguments.iter().position(is_trained).unwrap_or(0);
    // A gradient, and the link of the next trained argument's.
    let mut links: Vec<(usize, Option<usize>)> = Vec::new();
    let mut readings = vec![Reading { left: results.len(), chosen: None, has_rival: false }];
    let mut followed = 0;
    for argument in arguments[first..].iter().rev() {
        // The first result is the loss, and nobody's gradient.
        let fits = |reading: &Reading| match argument {
            _ if reading.left <= 1 => false,
            Argument::Trained(ty) | Argument::Untrained(ty) => {
                compatible(ty, results[reading.left - 1])
            }
            Argument::Removed => true,
        };
        // `readings` is in falling order of `left`, so equal ones meet as neighbours in `next`.
        let mut next: Vec<Reading> = Vec::new();
        let mut keep = |reading: Reading| match next.last_mut() {
            Some(last) if last.left == reading.left => {
                last.has_rival |= reading.has_rival || reading.chosen != last.chosen;
            }
            _ => next.push(reading),
        };
        for &reading in &readings {
            if !is_trained(argument) {
                keep(reading);
            }
            if fits(&reading) {
                let mut taken = Reading { left: reading.left - 1, ..reading };
                if is_trained(argument) {
                    links.push((taken.left, taken.chosen.replace(links.len())));
                }
                keep(taken);
            }
        }
        readings = next;
        followed += readings.len().saturating_sub(1);
        if followed > MAX_READINGS {
            return Verdict::Ambiguous;
        }
    }
    match readings[..] {
        [] => Verdict::NothingFits,
        [Reading { chosen, has_rival: false, .. }] => {
            let chain = std::iter::successors(chosen, |&link| links[link].1);
            Verdict::Agreed(chain.map(|link| links[link].0).collect())
        }
        _ => Verdict::Ambiguous,
    }
}

#[cfg(test)]
mod tests {
    use plimsoll_tensor::DType;

    use super::*;

    /// Each letter is a type. A capital is a trained argument, and `?` a removed one.
    fn find(arguments: &str, results: &str) -> Verdict {
        let types: Vec<_> = (0..26).map(|size| TensorType::new(DType::F32, [size])).collect();
        let ty = |letter: u8| &types[usize::from(letter.to_ascii_lowercase() - b'a')];
        let argument = |letter: u8| match letter {
            b'?' => Argument::Removed,
            b'A'..=b'Z' => Argument::Trained(ty(letter)),
            _ => Argument::Untrained(ty(letter)),
        };
        let arguments: Vec<_> = arguments.bytes().map(argument).collect();
        find_gradients(&arguments, &results.bytes().map(ty).collect::<Vec<_>>())
    }

    #[test]
    fn types_decide_where_they_can() {
        let agreed = |gradients: &[usize]| Verdict::Agreed(gradients.into());
        assert_eq!(find("ABx", "lmab"), agreed(&[2, 3]));
        assert_eq!(find("Abx", "lab"), agreed(&[1]));
        assert_eq!(find("aAx", "laa"), agreed(&[2]));
        assert_eq!(find("AbAx", "laba"), agreed(&[1, 3]));
        assert_eq!(find("AbBx", "lmab"), agreed(&[2, 3]));
        assert_eq!(find("A?x", "lab"), agreed(&[1]));
        assert_eq!(find("Ax", "lbb"), Verdict::NothingFits);
    }

    #[test]
    fn nothing_is_guessed_where_they_cannot() {
        for (arguments, results) in [
            ("Aax", "laa"),
            ("AaAx", "laaa"),
            ("A?x", "laa"),
            ("ABabx", "labab"),
            ("CaAax", "lcaa"),
        ] {
            assert_eq!(find(arguments, results), Verdict::Ambiguous, "{arguments}");
        }
    }
}
