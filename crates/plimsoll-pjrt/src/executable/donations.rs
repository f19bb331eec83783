//! Which result takes the buffer of which donated argument.

use std::collections::HashMap;

use plimsoll::{Convention, Error, Program, Result};

/// For each result of a program, the argument that it overwrites, and for each argument, whether it
/// is donated.
type Pairing = (Box<[Option<usize>]>, Box<[bool]>);

/// JAX names the result for most donations. Each of the others goes to the first free result of its
/// type. `arguments` and `results` map the convention's slots to the program's indices.
pub(super) fn pair(
    program: &Program,
    convention: &Convention,
    arguments: &[Option<usize>],
    results: &[Option<usize>],
) -> Result<Pairing> {
    let mut replaced = vec![None; program.results().len()];
    let mut is_donated = vec![false; program.arguments().len()];
    let mut unpaired = HashMap::<_, Vec<usize>>::new();
    for &(slot, chosen) in convention.donations.iter().rev() {
        let Some(&Some(argument)) = arguments.get(slot) else { continue };
        let port = &program.arguments()[argument];
        is_donated[argument] = true;
        match chosen.map(|slot| (slot, results.get(slot).copied().flatten())) {
            None => unpaired.entry(port.ty()).or_default().push(argument),
            Some((_, Some(result))) if replaced[result].is_none() => {
                replaced[result] = Some(argument);
            }
            Some((slot, _)) => {
                let fault = format!("is donated to result {slot}, which is missing or has a donor");
                return Err(Error::invalid(format!("`{}` {fault}", port.name())));
            }
        }
    }
    for (port, by) in program.results().iter().zip(&mut replaced).filter(|(_, by)| by.is_none()) {
        *by = unpaired.get_mut(port.ty()).and_then(Vec::pop);
    }
    Ok((replaced.into(), is_donated.into()))
}
