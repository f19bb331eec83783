//! The symbolic dimensions of a program's arguments, by the names that they had in Python.
//!
//! StableHLO writes each as `?`. But a polymorphic export checks its shapes as it starts, and the
//! message of each check quotes those of all the symbolic arguments, in order:
//!
//! ```text
//! … specifications: args[1].shape = (batch, length),args[2]['k'].shape = (batch, 2*length + 1).
//! ```
//!
//! That is enough to work out the shapes that a caller has left out. The program's own checks
//! still judge the outcome, so a misreading here could be refused, and never computed with.

mod expression;

use std::collections::{BTreeMap, BTreeSet};

use plimsoll_ir::Op;
use plimsoll_tensor::{DYNAMIC, Error, Result, TensorType};

use self::expression::{Sizes, evaluate, solve, variables};
use crate::program::Program;
use crate::signature::abridged;

const INTRODUCTION: &str = "polymorphic shapes specifications: ";
const BEFORE_SHAPE: &str = ".shape = (";
/// One size may follow from another, as `b` from `a + b`. Each pass follows at least one such link.
const MOST_PASSES: usize = 16;

/// A symbolic dimension of one argument.
struct Axis<'a> {
    argument: usize,
    axis: usize,
    expression: &'a str,
}

impl Program {
    /// Fills in the symbolic dimensions of `types`, one for each argument, as far as they follow
    /// from the sizes in `named` and from the other types.
    ///
    /// # Errors
    /// If a name is not a dimension's, or its size disagrees with a type.
    #[doc(hidden)]
    pub fn complete_shapes(
        &self,
        types: &mut [TensorType],
        named: &[(String, usize)],
    ) -> Result<()> {
        if named.is_empty() && types.iter().all(TensorType::is_static) {
            return Ok(());
        }
        let axes = self.symbolic_axes();
        let mut sizes = named_sizes(&axes, named)?;
        let given = |axis: &Axis<'_>| {
            let size = types[axis.argument].shape().get(axis.axis).copied();
            size.filter(|&size| size != DYNAMIC)
        };
        // Where two arguments disagree, the program's own check says so.
        for axis in &axes {
            if let (Some(size), Some(named)) = (given(axis), evaluate(axis.expression, &sizes))
                && size != named
            {
                let (name, ty) = (self.arguments()[axis.argument].name(), &types[axis.argument]);
                let (expression, axis) = (axis.expression, axis.axis);
                return Err(Error::invalid(format!(
                    "`{name}` is given as {ty}, but its axis {axis} is `{expression}`, which is {named}"
                )));
            }
        }
        for _ in 0..MOST_PASSES {
            let known = sizes.len();
            for axis in &axes {
                sizes.extend(given(axis).and_then(|size| solve(axis.expression, size, &sizes)));
            }
            if sizes.len() == known {
                break;
            }
        }
        for Axis { argument, axis, expression } in axes {
            let mut shape = types[argument].shape().to_vec();
            if let Some(size @ &mut DYNAMIC) = shape.get_mut(axis) {
                *size = evaluate(expression, &sizes).unwrap_or(DYNAMIC);
                types[argument] = types[argument].with_shape(shape);
            }
        }
        Ok(())
    }

    /// Whether `name` is that of a symbolic dimension.
    #[doc(hidden)]
    pub fn has_dimension(&self, name: &str) -> bool {
        self.symbolic_axes().iter().any(|axis| variables(axis.expression).any(|own| own == name))
    }

    /// The error for an argument that still has symbolic dimensions in `ty`.
    pub(crate) fn needs_shape(&self, argument: usize, ty: &TensorType) -> Error {
        let is_open =
            |axis: &Axis<'_>| axis.argument == argument && ty.shape()[axis.axis] == DYNAMIC;
        let open = self.symbolic_axes().into_iter().filter(is_open);
        let open: Vec<_> = open.map(|axis| format!("`{}`", axis.expression)).collect();
        let advice = (!open.is_empty()).then(|| format!(", or the size of {}", abridged(open)));
        let (port, advice) = (&self.arguments()[argument], advice.unwrap_or_default());
        Error::invalid(format!("`{}` is {}, and needs a shape{advice}", port.name(), port.ty()))
    }

    /// There are none if the program does not quote its shapes.
    fn symbolic_axes(&self) -> Vec<Axis<'_>> {
        // An export that calls another has that one's checks too, after its own.
        let quoted = self.module().nodes().find_map(|(_, node)| match node.op() {
            Op::ShapeAssertion(message) => Some(message.split_once(INTRODUCTION)?.1),
            _ => None,
        });
        quoted.and_then(|text| self.read_axes(text)).unwrap_or_default()
    }

    /// `None` unless the shapes in `text` are just those of the symbolic arguments.
    fn read_axes<'a>(&self, text: &'a str) -> Option<Vec<Axis<'a>>> {
        let (mut shapes, mut axes) = (text.split(BEFORE_SHAPE).skip(1), Vec::new());
        let symbolic =
            self.arguments().iter().enumerate().filter(|(_, port)| !port.ty().is_static());
        for (argument, port) in symbolic {
            let mut expressions = tuple_items(shapes.next()?);
            for (axis, &size) in port.ty().shape().iter().enumerate() {
                match expressions.next()? {
                    expression if size == DYNAMIC => axes.push(Axis { argument, axis, expression }),
                    number if number.parse() == Ok(size) => {}
                    _ => return None,
                }
            }
            expressions.next().is_none().then_some(())?;
        }
        shapes.next().is_none().then_some(axes)
    }
}

/// Checks each name against those that `axes` use.
fn named_sizes<'a>(axes: &[Axis<'a>], named: &[(String, usize)]) -> Result<Sizes<'a>> {
    let names: BTreeSet<_> = axes.iter().flat_map(|axis| variables(axis.expression)).collect();
    let mut sizes = BTreeMap::new();
    for (name, size) in named {
        let Some(&name) = names.get(name.as_str()) else {
            let names = abridged(names.iter().map(|name| format!("`{name}`")).collect());
            let message = format!("there is no dimension `{name}`; the program names {names}");
            return Err(Error::invalid(message));
        };
        if let Some(other) = sizes.insert(name, *size).filter(|other| other != size) {
            let message =
                format!("the dimension `{name}` is given twice, as {other} and as {size}");
            return Err(Error::invalid(message));
        }
    }
    Ok(sizes)
}

/// The items of a Python tuple, from just after its opening parenthesis: `a, max(b, 2)) …`.
fn tuple_items(text: &str) -> impl Iterator<Item = &str> {
    let (mut depth, mut rest) = (0_usize, Some(text));
    let items = std::iter::from_fn(move || {
        let text = rest.take()?;
        let (end, mark) = text.char_indices().find(|&(_, mark)| {
            let is_end = depth == 0 && matches!(mark, ',' | ')');
            depth = (depth + usize::from(mark == '(')).saturating_sub(usize::from(mark == ')'));
            is_end
        })?;
        rest = (mark == ',').then(|| &text[end + 1..]);
        Some(text[..end].trim())
    });
    // A tuple of one item ends in a comma.
    items.filter(|item| !item.is_empty())
}
