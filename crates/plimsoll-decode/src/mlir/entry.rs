//! The choice of the function that a run enters, and its interface.

use plimsoll_ir::{Port, compatible};
use plimsoll_tensor::{Error, Result, TensorType};

use super::ports::{PortHints, name_ports};
use crate::Convention;
use crate::locations::Locations;
use crate::{RegionIndex, require};

/// A shape-polymorphic export keeps its arguments' names on this function.
const WRAPPED_MAIN: &str = "_wrapped_jax_export_main";
/// What is kept for an argument or a result, beside its name: its hints, the tables that name it,
/// and its `Port`.
pub(crate) const PORT_BYTES: usize = 384;

/// The few functions that bear on the program's interface.
#[derive(Default)]
pub(crate) struct Functions {
    main: Option<Interface>,
    wrapped_main: Option<Interface>,
    last_public: Option<Interface>,
    public_count: usize,
}

pub(crate) struct Interface {
    pub(crate) body: RegionIndex,
    pub(crate) arguments: Vec<PortHints>,
    pub(crate) results: Vec<PortHints>,
    pub(crate) convention: Convention,
}

impl Interface {
    /// The most that keeping it and naming its ports takes, once its locations have been read.
    pub(crate) fn most_bytes(&self, locations: &Locations) -> usize {
        let name_len = |port: &PortHints| port.recorded_name(locations).map_or(0, str::len);
        let ports = self.arguments.iter().chain(&self.results);
        ports.map(|port| PORT_BYTES + 3 * name_len(port)).sum::<usize>()
            + self.convention.most_bytes()
    }
}

impl Functions {
    /// Counts a function, and gives the place for its interface if that may be needed.
    pub(crate) fn slot(&mut self, name: &str, is_private: bool) -> Option<&mut Option<Interface>> {
        self.public_count += usize::from(!is_private);
        match name {
            "main" => Some(&mut self.main),
            WRAPPED_MAIN => Some(&mut self.wrapped_main),
            _ => (!is_private).then_some(&mut self.last_public),
        }
    }

    /// The body, ports and convention of `@main`, or else of the only public function.
    pub(crate) fn entry(
        &mut self,
        locations: &Locations,
    ) -> Result<(RegionIndex, Vec<Port>, Vec<Port>, Convention)> {
        let only_public = self.last_public.take().filter(|_| self.public_count == 1);
        let missing = || Error::invalid("the module has no function @main");
        let Interface { body, mut arguments, results, convention } =
            self.main.take().or(only_public).ok_or_else(missing)?;
        if let Some(wrapped) = self.wrapped_main.take() {
            let inner: Vec<_> = wrapped.arguments.into_iter().filter(PortHints::is_data).collect();
            let outer: Vec<_> = arguments.iter_mut().filter(|label| label.is_data()).collect();
            if inner.len() == outer.len() {
                outer.into_iter().zip(inner).for_each(|(a, b)| a.fall_back_on(b, locations));
            }
        }
        Ok((
            body,
            name_ports("arg", &arguments, locations),
            name_ports("result", &results, locations),
            convention,
        ))
    }
}

pub(crate) fn check_results(
    name: &str,
    declared: &[TensorType],
    returned: &[TensorType],
) -> Result<()> {
    let (needed, given) = (declared.len(), returned.len());
    require!(needed == given, "@{name} declares {needed} results, but returns {given}");
    for (declared, returned) in declared.iter().zip(returned) {
        require!(compatible(declared, returned), "@{name} declares {declared}, not {returned}");
    }
    Ok(())
}
