//! Collectives, where they have only one device to work over. `pmap` and `shard_map` write those.

use plimsoll_ir::ValueId;
use plimsoll_tensor::{Error, Result};

use super::keeps_types;
use crate::lower::{COLLECTIVE, Ids, Lowering, one, result_type};
use crate::{Node, Parameter};

impl Lowering {
    /// A device that is alone gets back what it gives.
    pub(super) fn collective_alone(
        &mut self,
        name: &str,
        node: &Node<'_>,
        operands: &[ValueId],
    ) -> Result<Ids> {
        let given = node.parameters;
        let is_alone = match (name, given.get("replica_groups")) {
            ("collective_permute", _) => {
                match given.required::<Vec<[usize; 2]>>("source_target_pairs").as_deref() {
                    // A device that is sent nothing gets zeros.
                    Ok([]) => return self.full(result_type(node, 0)?, 0).map(one),
                    pairs => matches!(pairs, Ok([[0, 0]])),
                }
            }
            (_, Some(Parameter::Constant(groups))) => {
                groups.ty().shape() == [1, 1] && groups.splat_bits() == Some(0)
            }
            _ => false,
        };
        // A group may count replicas, each of which has many partitions. The types of the other
        // collectives would show that.
        let counts_devices = name != "all_reduce" || given.or_default("use_global_device_ids")?;
        match is_alone && counts_devices && keeps_types(node) {
            true => Ok(operands.into()),
            false => Err(Error::unsupported(COLLECTIVE)),
        }
    }
}
