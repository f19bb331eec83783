//! A program's arguments or results, and how a key finds one.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Deref;
use std::slice;

use get_size2::GetSize;
use plimsoll_tensor::{DYNAMIC, Element, Error, Result, TensorType};

/// How many names a message lists.
const LISTED: usize = 12;
/// How many it lists if there are more than that, and it picks those nearest to a key.
const NEAREST: usize = 5;
/// Only so many characters of a key or a name are compared, since that takes quadratic time.
const COMPARED: usize = 128;

/// The hash under which to look, if the rule applies to the key, and whether a port found there matches.
type Rule<'a> = (Option<u32>, &'a dyn Fn(&Port) -> bool);

/// An argument or a result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Port {
    name: Box<str>,
    position: Option<u32>,
    ty: TensorType,
}

impl Port {
    /// The name that JAX recorded, such as `params[0]['w']`, or else `arg0` or `result0`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The parts of the name: `params`, `0` and `w`.
    pub fn path(&self) -> impl Iterator<Item = &str> + Clone {
        path(&self.name)
    }

    /// The path of the Flax NNX variable whose `.value` it is, if it is one.
    fn variable_path(&self) -> Option<impl Iterator<Item = &str> + Clone> {
        self.name.strip_suffix(".value").map(path)
    }

    /// The type. A program's may have [`DYNAMIC`] dimensions, and an executor's has none.
    pub fn ty(&self) -> &TensorType {
        &self.ty
    }

    /// Whether a tensor of this shape fits.
    pub fn accepts_shape(&self, shape: &[usize]) -> bool {
        let fits = |(&own, &given)| given != DYNAMIC && (own == given || own == DYNAMIC);
        self.ty.rank() == shape.len() && self.ty.shape().iter().zip(shape).all(fits)
    }

    /// Its position in the program as first exported. A jaxpr's captured constant has none.
    pub(crate) fn position(&self) -> Option<usize> {
        self.position.map(|position| position as usize)
    }

    /// Whether JAX recorded no name, so that it is called `prefix` and a number.
    pub(crate) fn is_numbered(&self, prefix: &str) -> bool {
        self.name.strip_prefix(prefix).is_some_and(|digits| digits.parse::<u32>().is_ok())
    }

    /// Refuses a tensor of type `given`, unless it fits.
    pub(crate) fn check(&self, given: &TensorType) -> Result<()> {
        if self.ty.dtype() == given.dtype() && self.accepts_shape(given.shape()) {
            return Ok(());
        }
        Err(Error::invalid(format!("`{}` is {}, but was given {given}", self.name, self.ty)))
    }

    /// Refuses to have this tensor of a state stand for `other`, unless their types are the same.
    pub(crate) fn check_lent_as(&self, other: &Self) -> Result<()> {
        if self.ty == other.ty {
            return Ok(());
        }
        let (name, ty) = (&other.name, &other.ty);
        Err(Error::invalid(format!("`{name}` is {ty}, but the state has it as {}", self.ty)))
    }

    /// Refuses a view of the elements as `T`, unless that is their type.
    pub(crate) fn check_element<T: Element>(&self) -> Result<()> {
        if self.ty.dtype() == T::DTYPE {
            return Ok(());
        }
        Err(Error::invalid(format!("`{}` is {}, not {}", self.name, self.ty, T::DTYPE)))
    }
}

/// The arguments, or the results, of a program or an executor. It derefs to a slice of them.
///
/// A key finds a port by the first of these that matches:
///
/// 1. its exact name: `params[0]['w']`;
/// 2. the same path with dots or slashes: `params.0.w`;
/// 3. that path without its first part: `0/w`;
/// 4. its position in the program as exported: `arg0`, `arr_0` or `result0`;
/// 5. rule 2 and then rule 3, without the `.value` that ends the name of a Flax NNX variable.
///
/// A key that matches two ports by the same rule is an error.
#[derive(Clone, Debug)]
pub struct Signature {
    side: Side,
    ports: Box<[Port]>,
    /// The hash of every spelling of every port, with the port's index, in order of hash. A
    /// position is its own hash. Unlike a hash map, this has a size that can be stated exactly.
    spellings: Box<[(u32, u32)]>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Side {
    Arguments,
    Results,
}

impl Signature {
    /// The most heap that making a signature takes for one port. Its lists may be half empty.
    pub(crate) fn most_bytes(name: &str, ty: &TensorType) -> usize {
        let spellings = if name.ends_with(".value") { 5 } else { 3 };
        2 * (size_of::<Port>() + spellings * size_of::<(u32, u32)>() + ty.get_heap_size())
            + name.len()
    }

    pub(crate) fn new(
        side: Side,
        ports: &mut dyn Iterator<Item = (&plimsoll_ir::Port, &TensorType)>,
    ) -> Self {
        let ports: Box<[Port]> = ports
            .map(|(port, ty)| Port {
                name: port.name.clone(),
                position: port.position,
                ty: ty.clone(),
            })
            .collect();
        let hashes = |port: &Port| {
            let by_path = [hash_path(port.path()), hash_path(port.path().skip(1))];
            let by_variable =
                port.variable_path().map(|path| [hash_path(path.clone()), hash_path(path.skip(1))]);
            by_path.into_iter().chain(port.position).chain(by_variable.into_iter().flatten())
        };
        let mut spellings: Vec<_> = (ports.iter().zip(0..))
            .flat_map(|(port, index)| hashes(port).map(move |hash| (hash, index)))
            .collect();
        spellings.sort_unstable();
        spellings.dedup();
        Self { side, ports, spellings: spellings.into() }
    }

    /// The index of the port that `key` finds, if it finds one. Only an error allocates.
    ///
    /// # Errors
    /// If `key` is ambiguous.
    pub fn find(&self, key: &str) -> Result<Option<usize>> {
        let position = self.position_in(key);
        let hash = hash_path(path(key));
        let by_path = path(key).next().map(|_| hash);
        let rules: [Rule<'_>; 6] = [
            (Some(hash), &|port| *port.name == *key),
            (by_path, &|port| port.path().eq(path(key))),
            (by_path, &|port| port.path().skip(1).eq(path(key))),
            (position, &|port| port.position == position),
            (by_path, &|port| port.variable_path().is_some_and(|own| own.eq(path(key)))),
            (by_path, &|port| port.variable_path().is_some_and(|own| own.skip(1).eq(path(key)))),
        ];
        for (hash, matches) in rules {
            let Some(hash) = hash else { continue };
            let mut found = self.candidates(hash).filter(|&index| matches(&self[index]));
            let Some(first) = found.next() else { continue };
            let Some(second) = found.next() else { return Ok(Some(first)) };
            let (first, second) = (self[first].name(), self[second].name());
            let message = format!("`{key}` is ambiguous: it fits both `{first}` and `{second}`");
            return Err(Error::invalid(message));
        }
        Ok(None)
    }

    /// The index of the port with the whole path of `name`: the first two rules alone.
    pub(crate) fn find_path(&self, name: &str) -> Option<usize> {
        let hash = hash_path(path(name));
        let exact = self.candidates(hash).find(|&index| *self[index].name == *name);
        exact.or_else(|| self.candidates(hash).find(|&index| self[index].path().eq(path(name))))
    }

    /// The index of the port that `key` must find.
    pub fn index_of(&self, key: impl Key) -> Result<usize> {
        key.index_in(self)
    }

    /// The port that `key` must find.
    pub fn port(&self, key: impl Key) -> Result<&Port> {
        Ok(&self[self.index_of(key)?])
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        let each = self.iter().map(|port| port.name.len() + port.ty.get_heap_size());
        size_of_val(&*self.ports) + each.sum::<usize>() + size_of_val(&*self.spellings)
    }

    fn index_of_name(&self, key: &str) -> Result<usize> {
        self.find(key)?.ok_or_else(|| self.missing(key))
    }

    fn candidates(&self, hash: u32) -> impl Iterator<Item = usize> {
        let from = &self.spellings[self.spellings.partition_point(|&(other, _)| other < hash)..];
        from.iter().take_while(move |&&(other, _)| other == hash).map(|&(_, index)| index as usize)
    }

    fn position_in(&self, key: &str) -> Option<u32> {
        let digits = match self.side {
            Side::Arguments => key.strip_prefix("arg").or_else(|| key.strip_prefix("arr_"))?,
            Side::Results => key.strip_prefix("result")?,
        };
        let is_plain = digits == "0" || !digits.starts_with(['0', '+']);
        digits.parse().ok().filter(|_| is_plain)
    }

    pub(crate) fn missing(&self, key: &str) -> Error {
        let noun = match self.side {
            Side::Arguments => "argument",
            Side::Results => "result",
        };
        let others = match self.len() {
            ..=LISTED => format!("the {noun}s are {}", self.listed()),
            count => format!("the nearest of the {count} {noun}s are {}", self.nearest(key)),
        };
        Error::invalid(format!("there is no {noun} `{key}`; {others}"))
    }

    /// The few names that `key` is most likely a slip for. A key may leave out the start of a name,
    /// or its end for a subtree, so it is compared with each run of as many parts as it has.
    fn nearest(&self, key: &str) -> String {
        fn spell<'a>(parts: impl Iterator<Item = &'a str>) -> String {
            parts.flat_map(|part| part.chars().chain(['.'])).take(COMPARED).collect()
        }
        let (parts, key) = (path(key).count(), spell(path(key)));
        let distance = |port: &Port| {
            let starts = 0..=port.path().take(COMPARED).count().saturating_sub(parts);
            let runs = starts.map(|start| spell(port.path().skip(start).take(parts)));
            runs.map(|run| strsim::osa_distance(&key, &run)).min()
        };
        let mut nearest = Vec::new();
        for (index, port) in self.iter().enumerate() {
            let found = (distance(port), index);
            nearest.insert(nearest.partition_point(|other| *other < found), found);
            nearest.truncate(NEAREST);
        }
        abridged(nearest.iter().map(|&(_, index)| format!("`{}`", self[index].name)).collect())
    }

    /// The first few names, for a message.
    pub(crate) fn listed(&self) -> String {
        abridged(self.iter().map(|port| format!("`{}`", port.name)).collect())
    }
}

impl Deref for Signature {
    type Target = [Port];

    fn deref(&self) -> &[Port] {
        &self.ports
    }
}

impl<'a> IntoIterator for &'a Signature {
    type Item = &'a Port;
    type IntoIter = slice::Iter<'a, Port>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

/// What picks a port of a [`Signature`]: a name, such as a `&str`, or a `usize` index into that
/// signature. No other crate can implement it.
pub trait Key: sealed::Key {}

impl<K: sealed::Key> Key for K {}

mod sealed {
    use super::{Result, Signature};

    pub trait Key {
        fn index_in(&self, signature: &Signature) -> Result<usize>;

        /// The key as text, unless it is an index.
        fn name(&self) -> Option<&str> {
            None
        }
    }

    impl Key for usize {
        fn index_in(&self, signature: &Signature) -> Result<usize> {
            if *self < signature.len() {
                Ok(*self)
            } else {
                Err(signature.missing(&self.to_string()))
            }
        }
    }

    impl<T: AsRef<str> + ?Sized> Key for &T {
        fn index_in(&self, signature: &Signature) -> Result<usize> {
            signature.index_of_name((*self).as_ref())
        }

        fn name(&self) -> Option<&str> {
            Some((*self).as_ref())
        }
    }
}

/// The parts of a name or a key, whichever way it separates them.
pub(crate) fn path(name: &str) -> impl Iterator<Item = &str> + Clone {
    // Every lookup goes through here, and searching bytes is faster than decoding characters.
    let is_mark = |byte: u8| matches!(byte, b'[' | b']' | b'\'' | b'"' | b'.' | b'/');
    let mut rest = name;
    std::iter::from_fn(move || {
        let from = &rest[rest.bytes().position(|byte| !is_mark(byte))?..];
        let part;
        (part, rest) = from.split_at(from.bytes().position(is_mark).unwrap_or(from.len()));
        Some(part)
    })
}

fn hash_path<'a>(parts: impl Iterator<Item = &'a str>) -> u32 {
    let mut hasher = DefaultHasher::new();
    parts.for_each(|part| part.hash(&mut hasher));
    hasher.finish() as u32
}

/// The first few of `items` for a message, and how many more there are.
pub fn abridged(mut items: Vec<String>) -> String {
    if items.len() > LISTED {
        let more = items.drain(LISTED..).len();
        items.push(format!("and {more} more"));
    }
    if items.is_empty() { "none".into() } else { items.join(", ") }
}

#[cfg(test)]
mod tests {
    use plimsoll_tensor::DType;

    use super::*;

    fn arguments(names: &[&str]) -> Signature {
        let port = |(&name, position): (&&str, u32)| {
            plimsoll_ir::Port::new(name, (!name.starts_with("const")).then_some(position))
        };
        let ports: Vec<_> = names.iter().zip(0..).map(port).collect();
        let ty = TensorType::scalar(DType::F32);
        Signature::new(Side::Arguments, &mut ports.iter().map(|port| (port, &ty)))
    }

    #[test]
    fn a_key_finds_a_port_by_the_first_rule_that_matches() {
        let names = [
            "params[0]['w']",
            "params['x']",
            "x",
            "p['mlp/~/linear'].b",
            "arg1",
            "é['ü']",
            "const0",
        ];
        let signature = arguments(&names);
        let found = [
            ("params[0]['w']", 0),
            ("params.0.w", 0),
            ("0/w", 0),
            ("[0]['w']", 0),
            ("arg0", 0),
            ("arr_1", 1),
            ("x", 2),
            ("mlp/~/linear/b", 3),
            ("arg1", 4),
            ("ü", 5),
            ("const0", 6),
        ];
        for (key, index) in found {
            assert_eq!(signature.find(key), Ok(Some(index)), "{key}");
        }
        for key in ["", ".", "w", "params", "arg6", "arg00", "arg+0", "result0"] {
            assert_eq!(signature.find(key), Ok(None), "{key}");
        }
    }

    #[test]
    fn the_value_of_a_variable_is_found_last() {
        let signature = arguments(&["state['l']['kernel'].value", "state['b'].value", "b"]);
        for (key, index) in
            [("l/kernel", 0), ("state.l.kernel", 0), ("l.kernel.value", 0), ("b", 2)]
        {
            assert_eq!(signature.find(key), Ok(Some(index)), "{key}");
        }
        assert_eq!(arguments(&["a['w']['value']"]).find("w"), Ok(None));
    }

    #[test]
    fn nothing_is_guessed() {
        let signature = arguments(&["a['w']", "b['w']"]);
        let ambiguous = signature.find("w").unwrap_err().to_string();
        assert_eq!(ambiguous, "`w` is ambiguous: it fits both `a['w']` and `b['w']`");
        let missing = signature.index_of("c").unwrap_err().to_string();
        assert_eq!(missing, "there is no argument `c`; the arguments are `a['w']`, `b['w']`");
        assert!(signature.index_of(2).is_err());
    }

    #[test]
    fn a_slip_among_many_names_gets_the_nearest() {
        let layer = |at| ["query", "key"].map(|part| format!("params['layers'][{at}]['{part}']"));
        let names: Vec<_> = (0..30).flat_map(layer).chain(["tokens".into()]).collect();
        let signature = arguments(&names.iter().map(String::as_str).collect::<Vec<_>>());
        for (key, meant) in [("token", 60), ("layers.27.qeury", 54), ("19/key", 39)] {
            let message = signature.index_of(key).unwrap_err().to_string();
            let start = format!("the nearest of the 61 arguments are `{}`, ", names[meant]);
            assert!(message.contains(&start), "{message}");
        }
    }
}
