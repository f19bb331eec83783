//! The names and positions of the entry function's arguments and results.

use hashbrown::HashMap;
use plimsoll_ir::Port;
use smol_str::{SmolStr, format_smolstr};

use crate::locations::Locations;
use crate::{LocationIndex, Parameters};

/// What a module says of one argument or result.
#[derive(Clone, Default)]
pub(crate) struct PortHints {
    name: Option<SmolStr>,
    location: Option<LocationIndex>,
    /// Where the port was first exported, if that is not where it is now. Negative for nowhere.
    position: Option<i64>,
    is_global_constant: bool,
}

impl PortHints {
    pub(crate) fn of_argument(attributes: &Parameters, location: Option<LocationIndex>) -> Self {
        let constant = text(attributes, "jax.global_constant");
        Self {
            name: text(attributes, "jax.arg_info").or(constant).map(SmolStr::new),
            location,
            position: attributes.required("plimsoll.position").ok(),
            is_global_constant: constant.is_some(),
        }
    }

    pub(crate) fn of_result(attributes: &Parameters) -> Self {
        // Old releases record only the path within the result.
        let complete = |name: &str| match name.bytes().next() {
            None | Some(b'[' | b'.') => format_smolstr!("result{name}"),
            Some(_) => name.into(),
        };
        Self {
            name: text(attributes, "jax.result_info").map(complete),
            position: attributes.required("plimsoll.position").ok(),
            ..Self::default()
        }
    }

    /// Gives it this position, unless it has one of its own.
    pub(crate) fn move_to(&mut self, position: usize) {
        self.position.get_or_insert(position as i64);
    }

    pub(crate) fn name_len(&self) -> usize {
        self.name.as_deref().map_or(0, str::len)
    }

    /// Whether this is one of the user's arguments, rather than a dimension or a platform's index.
    pub(super) fn is_data(&self) -> bool {
        !self.is_global_constant
    }

    pub(super) fn fall_back_on(&mut self, other: Self, locations: &Locations) {
        if self.recorded_name(locations).is_none() {
            (self.name, self.location) = (other.name, other.location);
        }
    }

    pub(super) fn recorded_name<'a>(&'a self, locations: &'a Locations) -> Option<&'a str> {
        let name = self.name.as_deref().or_else(|| locations.name(self.location?));
        name.filter(|name| !name.is_empty())
    }
}

fn text<'a>(attributes: &'a Parameters, name: &str) -> Option<&'a str> {
    attributes.required(name).ok()
}

/// Gives each port its recorded name, or `prefix` and its position where that is missing or shared.
pub(super) fn name_ports(prefix: &str, labels: &[PortHints], locations: &Locations) -> Vec<Port> {
    let mut owners = HashMap::<&str, Option<usize>>::new();
    for (index, label) in labels.iter().enumerate() {
        if let Some(name) = label.recorded_name(locations) {
            owners.entry(name).and_modify(|owner| *owner = None).or_insert(Some(index));
        }
    }
    let mut names = vec![None; labels.len()];
    for (&name, owner) in &owners {
        if let Some(index) = *owner {
            names[index] = Some(name);
        }
    }
    let position =
        |index: usize| u32::try_from(labels[index].position.unwrap_or(index as i64)).ok();
    let by_position = |index| format!("{prefix}{}", position(index).unwrap_or(index as u32));

    // A port that is named by position displaces one that happens to have that name.
    let mut unnamed: Vec<usize> = (0..labels.len()).filter(|&i| names[i].is_none()).collect();
    while let Some(index) = unnamed.pop() {
        if let Some(Some(displaced)) = owners.remove(by_position(index).as_str()) {
            names[displaced] = None;
            unnamed.push(displaced);
        }
    }
    let port = |(index, name): (usize, Option<&str>)| {
        Port::new(name.map_or_else(|| by_position(index), String::from), position(index))
    };
    names.into_iter().enumerate().map(port).collect()
}
