//! Copies parts of one module into another, for tests that edit a program.

use std::collections::HashMap;

use plimsoll_ir::{Builder, Module, Node, RegionId, ValueId};
use plimsoll_tensor::{BlobStore, Limits, Result};

/// A new module in which the functions of an old one are declared, under the same ids.
#[derive(Debug)]
pub struct Copier<'a> {
    source: &'a Module,
    /// The new module.
    pub builder: Builder,
    /// What each value of the old module has become.
    pub copies: HashMap<ValueId, ValueId>,
}

impl<'a> Copier<'a> {
    /// Copies every function of `source` but its entry point, which is left to be defined.
    pub fn new(source: &'a Module, store: &BlobStore) -> Result<Self> {
        let builder = Builder::new(store, &Limits::default())?;
        let mut copier = Self { source, builder, copies: HashMap::new() };
        for (_, function) in source.functions() {
            copier.builder.declare_function(function.name())?;
        }
        for (id, function) in source.functions().filter(|&(id, _)| id != source.entry()) {
            let body = copier.region(function.body())?;
            copier.builder.define_function(id, body)?;
        }
        Ok(copier)
    }

    /// Copies `node` into the open region.
    pub fn node(&mut self, node: &Node) -> Result<()> {
        let regions =
            node.regions().iter().map(|&id| self.region(id)).collect::<Result<Vec<_>>>()?;
        let results = self.builder.push(node.op().clone(), &self.of(node.operands()), &regions)?;
        self.copies.extend(node.results().iter().zip(results.iter()));
        Ok(())
    }

    /// The copies of `values`.
    pub fn of(&self, values: &[ValueId]) -> Vec<ValueId> {
        values.iter().map(|value| self.copies[value]).collect()
    }

    /// Closes the open region, and makes it the entry point, with ports named by position.
    pub fn finish(mut self, results: &[ValueId]) -> Result<Module> {
        let (entry, body) = (self.source.entry(), self.builder.end_region(results)?);
        self.builder.define_function(entry, body)?;
        let ports = |prefix: &str, count: usize| {
            (0..count as u32)
                .map(|i| plimsoll_ir::Port::new(format!("{prefix}{i}"), Some(i)))
                .collect()
        };
        let arguments = self.builder.module().region(body).parameters().len();
        self.builder.finish(entry, ports("arg", arguments), ports("result", results.len()))
    }

    fn region(&mut self, id: RegionId) -> Result<RegionId> {
        let (source, region) = (self.source, self.source.region(id));
        let originals = region.parameters().iter();
        let parameters = self.builder.begin_region(originals.clone().map(|v| source.ty(v)))?;
        self.copies.extend(originals.zip(parameters.iter()));
        region.nodes().iter().try_for_each(|&node| self.node(source.node(node)))?;
        self.builder.end_region(&self.of(region.results()))
    }
}
