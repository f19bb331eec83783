//! What a file declares: its module, and the functions in that.

use plimsoll_tensor::{Error, Result};

use super::Parser;
use super::attributes::Attribute;
use super::cursor::{Cursor, damaged};
use super::names::Role;
use super::ops::Header;
use crate::Convention;
use crate::format::PLATFORM_INDEX;
use crate::mlir::{Interface, PortHints, check_results};
use crate::scanner::string_bytes;
use crate::{Parameter, Parameters};

impl<'p> Parser<'p> {
    pub(super) fn declarations(&mut self, ops: &mut Cursor<'p>, count: usize) -> Result<()> {
        (0..count).try_for_each(|_| self.releasing(|parser| parser.declaration(ops)))
    }

    fn declaration(&mut self, ops: &mut Cursor<'p>) -> Result<()> {
        let op = self.header(ops)?;
        match (op.meaning.role, op.region_count) {
            (Role::Mesh, 0) => Ok(()),
            (Role::Function, 1) => self.function(&op, ops),
            (Role::Module, 1) => {
                self.name_module(&op)?;
                self.in_regions(&op, ops, |parser, ops| {
                    let (_, block) = parser.region_start(ops)?;
                    parser.declarations(ops, block.op_count)
                })
            }
            _ => Err(Error::unsupported("it is not supported in a module").at(&op.meaning.name)),
        }
    }

    fn name_module(&mut self, op: &Header<'p>) -> Result<()> {
        let name = match op.properties {
            // Its first property, with a flag that says whether it is there.
            Some(mut properties) => Some(properties.flagged()?).filter(|x| x.1).map(|x| x.0),
            None => find(&self.named_attributes(op)?, "sym_name"),
        };
        if let Some(name) = name {
            self.module_name = self.text(self.artifact.string_attribute(name)?)?;
            self.allowance.charge(string_bytes(self.module_name.len()))?;
        }
        Ok(())
    }

    #[inline(never)]
    fn function(&mut self, op: &Header<'p>, ops: &mut Cursor<'p>) -> Result<()> {
        let named = self.named_attributes(op)?;
        let required = |name| {
            find(&named, name).ok_or_else(|| damaged(format_args!("a function has no `{name}`")))
        };
        let name = self.text(self.artifact.string_attribute(required("sym_name")?)?)?;
        let visibility = self.artifact.string_attribute(required("sym_visibility")?)?;
        let Attribute::Type(signature) = self.artifact.attribute(required("function_type")?)?
        else {
            return Err(damaged("a function has no type"));
        };
        let result_types = self.types(self.artifact.result_types(signature)?)?;
        let of_arguments = self.dictionaries(required("arg_attrs")?)?;
        let of_results = self.dictionaries(required("res_attrs")?)?;
        let platform_index = Parameter::text(PLATFORM_INDEX);
        if of_arguments.iter().any(|x| x.get("jax.global_constant") == Some(&platform_index)) {
            self.problems.note_platforms();
        }

        let body = self.in_regions(op, ops, |parser, ops| {
            // One with no blocks only gives a name to a mesh. A call of it would be refused.
            if { *ops }.count()? == 0 {
                return ops.count().map(|_| None);
            }
            parser.region(ops, op.is_isolated).map(Some)
        })?;
        let Some(body) = body else { return Ok(()) };
        let none = Parameters::default();
        let (mut declared, mut arguments, mut results) = (Vec::new(), Vec::new(), Vec::new());
        for (position, (_, ty)) in result_types.iter().enumerate() {
            let hints = PortHints::of_result(of_results.get(position).unwrap_or(&none));
            ty.for_each_tensor(&mut |ty| {
                declared.push(ty.clone());
                results.push(hints.clone());
            });
        }
        if let Err(error) = check_results(&name, &declared, &body.results) {
            self.note(error)?;
        }
        if let Some(slot) = self.functions.slot(&name, !matches!(visibility, b"" | b"public")) {
            let (block, mut convention) = (body.block, Convention::default());
            for (position, ((_, ty), location)) in
                block.types.iter().zip(block.locations).enumerate()
            {
                let attributes = of_arguments.get(position).unwrap_or(&none);
                convention.add_argument(ty.tensor_count(), attributes);
                let hints = PortHints::of_argument(attributes, location);
                arguments.resize(arguments.len() + ty.tensor_count(), hints);
            }
            if let Some(kept) = self.artifact.kept_arguments.as_ref().filter(|_| name == "main") {
                restore_positions(&mut arguments, kept)?;
            }
            result_types.iter().for_each(|(_, ty)| convention.add_result(ty.tensor_count()));
            let interface = Interface { body: body.index, arguments, results, convention };
            self.allowance.charge(interface.most_bytes(&self.locations))?;
            *slot = Some(interface);
        }
        self.visitor.function(&name, body.index).or_else(|error| self.note(error))
    }

    /// The attributes of each argument, or of each result. There may be none at all.
    fn dictionaries(&mut self, attribute: usize) -> Result<Vec<Parameters>> {
        let Parameter::List(items) = self.parameter(attribute)? else { return Ok(Vec::new()) };
        let fields = |item| match item {
            Parameter::Record(fields) => fields,
            _ => Parameters::default(),
        };
        Ok(items.into_iter().map(fields).collect())
    }
}

fn find(named: &[(&[u8], usize)], name: &str) -> Option<usize> {
    named.iter().find_map(|&(other, index)| (other == name.as_bytes()).then_some(index))
}

/// JAX drops the arguments that a function does not use. This gives the rest the positions that they
/// had in the Python call, after any that JAX put in front of them, such as a platform's index.
fn restore_positions(arguments: &mut [PortHints], kept: &[u16]) -> Result<()> {
    let added = arguments.len().checked_sub(kept.len()).filter(|_| kept.is_sorted_by(|a, b| a < b));
    let added = added.ok_or_else(|| Error::invalid("its kept arguments are not those of @main"))?;
    for (argument, &position) in arguments[added..].iter_mut().zip(kept) {
        argument.move_to(added + usize::from(position));
    }
    Ok(())
}
