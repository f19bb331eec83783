//! Pairing by the paths that an export records.
//!
//! `jax.value_and_grad(loss, has_aux=True)` returns `((loss, auxiliary), gradients)`. So the
//! gradient of `params['w']` is `result[1]['w']`, and new state is somewhere under `result[0][1]`.

use std::collections::{HashMap, HashSet};

use plimsoll_tensor::{Error, Result};

use super::{EXPECTED, Pair};
use crate::matching::{Matcher, Role};
use crate::signature::{self, Port};

/// The parts of a name. The first is its root, such as `params`.
type Path<'a> = Vec<&'a str>;

pub(super) fn pair(results: &[Port], matcher: &Matcher) -> Result<Vec<Pair>> {
    let params = matcher.with_role(Role::Param);
    let paths: Vec<Path<'_>> = params.iter().map(|(_, port)| port.path().collect()).collect();
    let found = find_gradients(&paths, &under(results, &["result", "1"])).map_err(|index| {
        let name = params[index].1.name();
        let expected = name.find(['[', '.']).map_or("", |root| &name[root..]);
        Error::invalid(format!("`{name}` has no gradient `result[1]{expected}`; {EXPECTED}"))
    })?;
    let mut pairs: Vec<_> = params.iter().map(|&(tensor, _)| tensor).zip(found).collect();

    let auxiliaries = under(results, &["result", "0", "1"]);
    let (auxiliaries, mut replaced) = (Auxiliaries::new(&auxiliaries), HashMap::new());
    for (tensor, state) in matcher.tensors().iter().enumerate() {
        if state.role != Role::State {
            continue;
        }
        // An export drops an argument that is never read, and still has its replacement.
        let name = matcher.port_of(tensor).map_or(&*state.key, Port::name);
        let fault = match auxiliaries.fitting(&signature::path(name).collect::<Path<'_>>())[..] {
            [] if state.argument.is_none() => continue,
            [] => format!(
                "no auxiliary result replaces `{name}`: return it from the loss, with `has_aux=True`"
            ),
            [result] => match replaced.insert(result, name) {
                Some(other) => format!(
                    "`{}` would replace both `{other}` and `{name}`",
                    results[result].name()
                ),
                None => {
                    pairs.push((tensor, result));
                    continue;
                }
            },
            [a, b, ..] => {
                format!("`{}` and `{}` both fit `{name}`", results[a].name(), results[b].name())
            }
        };
        return Err(Error::invalid(fault));
    }
    Ok(pairs)
}

/// The results whose paths start with `prefix`, by the rest of their paths.
fn under<'a>(results: &'a [Port], prefix: &[&str]) -> HashMap<Path<'a>, usize> {
    let rest = |(index, port): (usize, &'a Port)| {
        let mut path = port.path();
        prefix.iter().all(|&part| path.next() == Some(part)).then(|| (path.collect(), index))
    };
    results.iter().enumerate().filter_map(rest).collect()
}

/// Each parameter's gradient, or the first parameter that has none.
fn find_gradients(
    params: &[Path<'_>],
    gradients: &HashMap<Path<'_>, usize>,
) -> Result<Vec<usize>, usize> {
    // Each root that is trained, numbered in the order of the arguments.
    let mut roots = HashMap::new();
    for path in params {
        let next = roots.len();
        roots.entry(path.first()).or_insert(next);
    }
    let find_all = |gradient_of: &dyn Fn(&Path<'_>) -> Option<usize>| {
        params.iter().enumerate().map(|(index, path)| gradient_of(path).ok_or(index)).collect()
    };
    if roots.len() > 1 {
        // With `argnums`, the gradients are a tuple, in the order of the arguments.
        let members: HashSet<_> = gradients.keys().map(|path| path.first()).collect();
        return find_all(&|path| {
            let member = roots[&path.first()].to_string();
            let wanted = [&[member.as_str()], path.get(1..)?].concat();
            gradients.get(&wanted).copied().filter(|_| members.len() == roots.len())
        });
    }
    let without = |parts: usize| -> Result<_, _> {
        find_all(&|path| gradients.get(path.get(parts..)?).copied())
    };
    // A function of `*args` calls its first argument `args[0]`.
    let is_starred = params.iter().all(|path| path.get(1) == Some(&"0"));
    without(1).or_else(|index| if is_starred { without(2).map_err(|_| index) } else { Err(index) })
}

/// The auxiliary results, indexed by every ending of their paths.
struct Auxiliaries<'a> {
    by_path: &'a HashMap<Path<'a>, usize>,
    by_ending: HashMap<&'a [&'a str], Vec<usize>>,
}

impl<'a> Auxiliaries<'a> {
    fn new(by_path: &'a HashMap<Path<'a>, usize>) -> Self {
        let mut by_ending = HashMap::<_, Vec<_>>::new();
        for (path, &result) in by_path {
            (0..path.len())
                .for_each(|from| by_ending.entry(&path[from..]).or_default().push(result));
        }
        Self { by_path, by_ending }
    }

    /// The results that could replace a tensor of state, by the first rule that finds any. For
    /// `stats['a']` the rules are: exactly `['a']`; ending in `['stats']['a']`; ending in `['a']`.
    fn fitting(&self, path: &[&'a str]) -> Vec<usize> {
        let rest = path.get(1..).unwrap_or_default();
        if let Some(&result) = self.by_path.get(rest) {
            return vec![result];
        }
        let found = self.by_ending.get(path).or_else(|| self.by_ending.get(rest));
        let mut found = found.cloned().unwrap_or_default();
        found.sort_unstable();
        found
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn paths<'a>(names: &[&'a str]) -> Vec<Path<'a>> {
        names.iter().map(|name| signature::path(name).collect()).collect()
    }

    fn numbered<'a>(names: &[&'a str]) -> HashMap<Path<'a>, usize> {
        paths(names).into_iter().zip(0..).collect()
    }

    #[test]
    fn gradients_are_found_by_path_whatever_the_function_calls_its_arguments() {
        let find = |params, gradients| find_gradients(&paths(params), &numbered(gradients));
        assert_eq!(find(&["p.w", "p.z"], &["b", "w", "z"]), Ok(vec![1, 2]));
        assert_eq!(find(&["w"], &[""]), Ok(vec![0]));
        assert_eq!(find(&["p.0.w"], &["0.w", "1.w"]), Ok(vec![0]));
        assert_eq!(find(&["args.0.w"], &["b", "w"]), Ok(vec![1]));
        assert_eq!(find(&["f.w", "g.w"], &["0.w", "1.w"]), Ok(vec![0, 1]));
        assert_eq!(find(&["p.w", "p.x"], &["w"]), Err(1));
        assert_eq!(find(&["f.w", "g.w"], &["w"]), Err(0));
        assert_eq!(find(&["g.w", "h.w"], &["0.w", "1.w", "2.w"]), Err(0));
    }

    #[test]
    fn state_is_found_wherever_the_loss_returns_it() {
        let find =
            |auxiliaries| Auxiliaries::new(&numbered(auxiliaries)).fitting(&["stats", "mean"]);
        assert_eq!(find(&["stats.mean", "mean"]), [1]);
        assert_eq!(find(&["metrics.mean", "stats.mean"]), [1]);
        assert_eq!(find(&["0", "1.mean"]), [1]);
        assert_eq!(find(&["0.mean", "1.mean"]), [0, 1]);
        assert_eq!(find(&["variance"]), [0_usize; 0]);
    }
}
