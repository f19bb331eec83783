//! Which result is each parameter's gradient, and which replaces each tensor of state.
//!
//! An export records paths, such as `result[1]['w']`, and they decide. A printed jaxpr has none,
//! and then the order and the types must.

mod by_order;
mod by_path;

use plimsoll_tensor::{DType, Error, Result};

use crate::matching::{Matcher, Role};
use crate::program::Program;
use crate::signature::Port;

const EXPECTED: &str = "the program must be `jax.value_and_grad(loss)` of `(params, …)`";

/// The index of a tensor in [`Matcher::tensors`], and that of its result.
type Pair = (usize, usize);

/// For each of the matcher's tensors, its gradient or its replacement if it has one.
pub(super) fn pair_results(program: &Program, matcher: &Matcher) -> Result<Vec<Option<usize>>> {
    let (params, results) = (matcher.with_role(Role::Param), program.results());
    let pair = || {
        check_kinds(results.first(), &params)?;
        let has_names = results.iter().any(|port| !port.is_numbered("result"))
            && params.iter().any(|(_, port)| !port.is_numbered("arg"));
        if has_names { by_path::pair(results, matcher) } else { by_order::pair(results, matcher) }
    };
    let mut paired = vec![None; matcher.tensors().len()];
    for (tensor, result) in pair().map_err(|error| error.at(program.name()))? {
        paired[tensor] = Some(result);
    }
    Ok(paired)
}

fn check_kinds(loss: Option<&Port>, params: &[(usize, &Port)]) -> Result<()> {
    if !loss.is_some_and(|loss| loss.ty().dtype().is_float() && loss.ty().elements() == 1) {
        let found =
            loss.map_or("missing".into(), |loss| format!("`{}`, of {}", loss.name(), loss.ty()));
        return Err(Error::invalid(format!(
            "the first result is {found}, and no loss; {EXPECTED}"
        )));
    }
    if params.is_empty() {
        return Err(Error::invalid("no parameter finds an argument, so there is nothing to train"));
    }
    for (_, port) in params {
        let (name, ty) = (port.name(), port.ty());
        if !matches!(ty.dtype(), DType::F16 | DType::BF16 | DType::F32 | DType::F64) {
            let message = format!(
                "`{name}` is {ty}, but only f16, bf16, f32 and f64 can be trained; freeze it as a weight"
            );
            return Err(Error::unsupported(message));
        }
        if port.is_numbered("const") {
            return Err(Error::invalid(format!(
                "`{name}` is a constant, and has no gradient; freeze it as a weight"
            )));
        }
    }
    Ok(())
}
