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
use plimsoll_tensor::TensorType;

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
        let mut writer = KeyWriter { module, locals: HashMap::new(), tokens: Vec::new() };
        regions.iter().for_each(|&region| writer.region(region));
        Self(writer.tokens)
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
