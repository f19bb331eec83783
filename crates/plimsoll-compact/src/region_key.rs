//! A key by which regions are compared and hashed.
//!
//! Two regions that compute the same thing still have different value ids. The key is the regions
//! written out as a list of tokens, with the values that they define numbered from 0. Values from
//! outside keep their ids. So `(a, b) -> a + b` on `f32` is always:
//!
//! ```text
//! Begin, Defines f32, Defines f32, Op add, Local 0, Local 1, Defines f32, Return, Local 2, End
//! ```

use hashbrown::HashMap;
use plimsoll_ir::{Module, Op, RegionId, ValueId, Values};
use plimsoll_tensor::{Allowance, TensorType};

/// The regions of one node, flattened.
#[derive(Default, PartialEq, Eq, Hash)]
pub(crate) struct RegionKey<'a>(Vec<Token<'a>>);

#[derive(PartialEq, Eq, Hash)]
enum Token<'a> {
    Begin,
    Op(&'a Op),
    Defines(&'a TensorType),
    Local(usize),
    Captured(ValueId),
    Return,
    End,
}

impl<'a> RegionKey<'a> {
    pub(crate) fn of(module: &'a Module, regions: &[RegionId]) -> Self {
        if regions.is_empty() {
            return Self::default();
        }
        let (tokens, locals) = count(module, regions);
        let (tokens, locals) = (Vec::with_capacity(tokens), HashMap::with_capacity(locals));
        let mut writer = KeyWriter { module, locals, tokens };
        regions.iter().for_each(|&region| writer.region(region));
        Self(writer.tokens)
    }

    /// The most that making the key of `regions` takes.
    pub(crate) fn bytes(module: &Module, regions: &[RegionId]) -> usize {
        let (tokens, locals) = count(module, regions);
        tokens * size_of::<Token<'_>>() + locals * Allowance::hashed::<(ValueId, usize)>()
    }

    /// Every op within, at any depth.
    pub(crate) fn ops(&self) -> impl Iterator<Item = &'a Op> {
        self.0.iter().filter_map(|token| if let Token::Op(op) = token { Some(*op) } else { None })
    }

    /// The type of every value within.
    pub(crate) fn types(&self) -> impl Iterator<Item = &'a TensorType> {
        self.0
            .iter()
            .filter_map(|token| if let Token::Defines(ty) = token { Some(*ty) } else { None })
    }

    /// The outer values that are used within.
    pub(crate) fn captures(&self) -> impl Iterator<Item = ValueId> {
        self.0
            .iter()
            .filter_map(|token| if let Token::Captured(v) = token { Some(*v) } else { None })
    }
}

/// How many tokens the key has, and how many values the regions define.
fn count(module: &Module, regions: &[RegionId]) -> (usize, usize) {
    let (mut tokens, mut locals) = (0, 0);
    for region in regions.iter().map(|&id| module.region(id)) {
        tokens += 3 + region.parameters().len() + region.results().len();
        locals += region.parameters().len();
        for node in region.nodes().iter().map(|&id| module.node(id)) {
            let inner = count(module, node.regions());
            tokens += 1 + node.operands().len() + node.results().len() + inner.0;
            locals += node.results().len() + inner.1;
        }
    }
    (tokens, locals)
}

struct KeyWriter<'a> {
    module: &'a Module,
    locals: HashMap<ValueId, usize>,
    tokens: Vec<Token<'a>>,
}

impl KeyWriter<'_> {
    fn region(&mut self, id: RegionId) {
        let module = self.module;
        let region = module.region(id);
        self.tokens.push(Token::Begin);
        self.define(region.parameters());
        for node in region.nodes().iter().map(|&node| module.node(node)) {
            self.tokens.push(Token::Op(node.op()));
            self.read(node.operands());
            node.regions().iter().for_each(|&region| self.region(region));
            self.define(node.results());
        }
        self.tokens.push(Token::Return);
        self.read(region.results());
        self.tokens.push(Token::End);
    }

    fn define(&mut self, values: Values) {
        for value in values.iter() {
            self.locals.insert(value, self.locals.len());
            self.tokens.push(Token::Defines(self.module.ty(value)));
        }
    }

    fn read(&mut self, values: &[ValueId]) {
        let token =
            |value| self.locals.get(value).map_or(Token::Captured(*value), |&n| Token::Local(n));
        self.tokens.extend(values.iter().map(token));
    }
}
