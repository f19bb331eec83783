//! The scalar results that a loss returns beside itself, such as an accuracy.

use std::collections::HashSet;

use plimsoll_tensor::{DType, TensorType};

use crate::signature::Port;

#[derive(Debug)]
pub(super) struct Metric {
    pub(super) name: Box<str>,
    pub(super) result: usize,
    pub(super) value: f64,
}

/// Where `jax.value_and_grad(loss, has_aux=True)` puts the auxiliary results.
const AUXILIARY: [&str; 3] = ["result", "0", "1"];

pub(super) fn is_scalar(ty: &TensorType) -> bool {
    ty.rank() == 0 && !ty.dtype().is_complex()
}

pub(super) fn read(dtype: DType, bytes: &[u8]) -> f64 {
    match dtype {
        DType::Bool => (bytes[0] != 0).into(),
        _ if dtype.is_float() => dtype.read_float(bytes),
        _ => dtype.read_integer(bytes) as f64,
    }
}

fn is_under(port: &Port, prefix: &[&str]) -> bool {
    port.path().take(prefix.len()).eq(prefix.iter().copied())
}

/// The metric in `results[result]`, named by its path after the first `skipped` parts.
fn metric(results: &[Port], result: usize, skipped: usize) -> Metric {
    let name = Vec::from_iter(results[result].path().skip(skipped)).join(".");
    Metric {
        name: if name.is_empty() { "aux".into() } else { name.into() },
        result,
        value: f64::NAN,
    }
}

/// Those of a training program, whose gradients and new state are `paired`. In a program with no
/// names, the auxiliary results are those before the first of these.
pub(super) fn of_training(results: &[Port], paired: &[Option<usize>]) -> Box<[Metric]> {
    let paired: HashSet<_> = paired.iter().flatten().copied().collect();
    let first_paired = paired.iter().copied().min().unwrap_or(0);
    let scalars =
        (1..results.len()).filter(|at| is_scalar(results[*at].ty()) && !paired.contains(at));
    let found = scalars.filter_map(|at| match &results[at] {
        port if is_under(port, &AUXILIARY) => Some(metric(results, at, AUXILIARY.len())),
        port => (port.is_numbered("result") && at < first_paired).then(|| metric(results, at, 0)),
    });
    found.collect()
}

/// Those of a program for evaluation, whose loss is `results[loss]`. It may return `(loss, metrics)`
/// or a dictionary. It may also have gradients, whose paths are those of the `variables`.
pub(super) fn of_evaluation(results: &[Port], loss: usize, variables: &[&Port]) -> Box<[Metric]> {
    let is_nested = is_under(&results[loss], &["result", "0", "0"]);
    let is_pair = is_under(&results[loss], &["result", "0"])
        && !results.iter().any(|port| is_under(port, &["result", "2"]));
    let is_like_a_variable = |port: &Port| {
        let mut scalars = variables.iter().filter(|variable| variable.ty() == port.ty());
        scalars.any(|variable| variable.path().skip(1).eq(port.path().skip(2)))
    };
    let scalars = (0..results.len()).filter(|&at| at != loss && is_scalar(results[at].ty()));
    let found = scalars.filter_map(|at| match &results[at] {
        port if is_nested => {
            is_under(port, &AUXILIARY).then(|| metric(results, at, AUXILIARY.len()))
        }
        port if is_pair => (!is_like_a_variable(port)).then(|| metric(results, at, 2)),
        port => Some(metric(results, at, usize::from(!port.is_numbered("result")))),
    });
    found.collect()
}

pub(super) fn table_bytes(metrics: &[Metric]) -> usize {
    metrics.iter().map(|metric| size_of::<Metric>() + metric.name.len()).sum()
}

pub(super) fn named(metrics: &[Metric]) -> impl ExactSizeIterator<Item = (&str, f64)> {
    metrics.iter().map(|metric| (&*metric.name, metric.value))
}
