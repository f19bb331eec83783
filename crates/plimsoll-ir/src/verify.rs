//! The rules that every module keeps:
//!
//! - Each function is defined, and each region belongs to at most one node or function.
//! - A value is used only after its definition, in its own region or one nested in it.
//! - A call agrees with its callee's signature.
//! - The entry function has one uniquely named port for each argument and result.
//! - Each node's results have the types that its op gives them.

use hashbrown::HashSet;
use plimsoll_tensor::{Allowance, Error, Result, TensorType};

use crate::infer::{compatible, infer, require};
use crate::{Module, Node, Op, Port, RegionId, ValueId};

impl Module {
    /// Checks every rule. A [`Builder`](crate::Builder) has checked them as it went, so this is for
    /// tests of the builder's users.
    #[doc(hidden)]
    pub fn verify(&self) -> Result<()> {
        self.verify_structure(usize::MAX)?;
        self.nodes.iter().try_for_each(|node| {
            self.verify_types(node).map_err(|error| error.at(self.describe(node)))
        })
    }

    /// The most that the tables of [`verify_structure`](Self::verify_structure) take.
    pub(crate) fn verifying_bytes(&self) -> usize {
        let ports = self.arguments.len().max(self.results.len());
        let calls = self.nodes.iter().filter(|node| matches!(node.op, Op::Call { .. }));
        let widest_call = calls.map(|node| node.operands().len() + node.results.len()).max();
        let types = 2 * widest_call.unwrap_or(0) * size_of::<&TensorType>();
        self.values.len() + self.regions.len() + ports * Allowance::hashed::<&str>() + types
    }

    /// Checks all but the last rule, which the builder applies to each node as it is added.
    pub(crate) fn verify_structure(&self, max_depth: usize) -> Result<()> {
        for function in &self.functions {
            require!(function.body.is_some(), "@{} is called but never defined", function.name);
        }
        let mut scopes = Scopes {
            module: self,
            max_depth,
            visible: vec![false; self.values.len()],
            owned: vec![false; self.regions.len()],
        };
        for function in &self.functions {
            scopes
                .walk(function.body(), 1)
                .map_err(|e| e.at(format_args!("@{}", function.name)))?;
        }
        verify_ports("argument", &self.arguments, self.main().parameters.len())?;
        verify_ports("result", &self.results, self.main().results.len())
    }

    fn verify_types(&self, node: &Node) -> Result<()> {
        let inferred = infer(self, &node.op, node.operands(), node.regions())?;
        let is_same = inferred.iter().eq(node.results.iter().map(|value| self.ty(value)));
        require!(is_same, "its results should be {inferred:?}");
        Ok(())
    }

    fn verify_call(&self, node: &Node) -> Result<()> {
        let Op::Call { callee, results } = &node.op else { return Ok(()) };
        let function = self.function(*callee);
        let body = self.region(function.body());
        let types = |values: &mut dyn Iterator<Item = ValueId>| -> Vec<&TensorType> {
            values.map(|value| self.ty(value)).collect()
        };
        let agree = |verb: &str, declared: Vec<&TensorType>, used: Vec<&TensorType>| {
            let name = &function.name;
            let (needed, given) = (declared.len(), used.len());
            require!(needed == given, "@{name} {verb} {needed} values, not {given}");
            match declared.into_iter().zip(used).find(|(a, b)| !compatible(a, b)) {
                Some((a, b)) => Err(Error::invalid(format!("@{name} {verb} {a}, not {b}"))),
                None => Ok(()),
            }
        };
        let operands = types(&mut node.operands().iter().copied());
        agree("takes", types(&mut body.parameters.iter()), operands)?;
        agree("returns", types(&mut body.results.iter().copied()), results.iter().collect())
    }
}

fn verify_ports(what: &str, ports: &[Port], count: usize) -> Result<()> {
    require!(ports.len() == count, "there are {count} {what}s but {} names", ports.len());
    let mut names = HashSet::new();
    for Port { name, .. } in ports {
        require!(names.insert(name), "two {what}s are named {name:?}");
    }
    Ok(())
}

struct Scopes<'a> {
    module: &'a Module,
    max_depth: usize,
    /// By value, whether it is in scope at this point of the walk.
    visible: Vec<bool>,
    /// By region, whether a node or a function has been seen to own it.
    owned: Vec<bool>,
}

impl Scopes<'_> {
    fn walk(&mut self, id: RegionId, depth: usize) -> Result<()> {
        // The builder limits the regions that are open at once, but a closed region can be given to
        // a node of any later one.
        if depth > self.max_depth {
            let limit = self.max_depth;
            return Err(Error::over_limit(format!(
                "regions nest deeper than the limit of {limit}"
            )));
        }
        require!(!std::mem::replace(&mut self.owned[id.index()], true), "a region is used twice");
        let module = self.module;
        let region = module.region(id);
        region.parameters.iter().for_each(|value| self.visible[value.index()] = true);
        for node in region.nodes.iter().map(|&node| module.node(node)) {
            let checked = self.check_uses(node.operands()).and_then(|()| module.verify_call(node));
            checked.map_err(|error| error.at(module.describe(node)))?;
            node.regions().iter().try_for_each(|&region| self.walk(region, depth + 1))?;
            node.results.iter().for_each(|value| self.visible[value.index()] = true);
        }
        self.check_uses(&region.results)?;
        let defined = region.nodes.iter().flat_map(|&node| module.node(node).results.iter());
        for value in defined.chain(region.parameters.iter()) {
            self.visible[value.index()] = false;
        }
        Ok(())
    }

    fn check_uses(&self, values: &[ValueId]) -> Result<()> {
        let in_scope = values.iter().all(|value| self.visible[value.index()]);
        require!(in_scope, "a value is used outside the region that defines it");
        Ok(())
    }
}
