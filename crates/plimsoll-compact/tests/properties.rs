//! What compaction promises of any program.

mod common;

use common::{evaluate_exactly, run_with};
use plimsoll_compact::Compactor;
use plimsoll_ir::op::{BinaryOp, Direction, Elementwise, Literal, UnaryOp};
use plimsoll_ir::{Builder, Module};
use plimsoll_sync::Subnormals;
use plimsoll_tensor::{BlobStore, Buffer, DType, Kind, Ledger, Limits, Owner, Tensor, TensorType};
use plimsoll_tests::{Recipe, Sample, assert_same_bits, recipes};
use proptest::prelude::*;

fn store() -> BlobStore {
    BlobStore::new(Ledger::unlimited())
}

fn compact(module: &Module, store: &BlobStore) -> Module {
    Compactor::new(store, &Limits::default(), &evaluate_exactly).compact(module).unwrap()
}

fn run_plain(module: &Module, inputs: &[Tensor]) -> Vec<Tensor> {
    run_with(module, inputs, Subnormals::Keep)
}

/// Some with tensors large enough that folding them must pay for itself.
fn programs() -> impl Strategy<Value = Recipe> {
    (recipes(), prop_oneof![3 => Just(64), 1 => Just(2048)])
        .prop_map(|(recipe, elements)| recipe.max_elements(elements))
}

fn is_chosen(choice: u64, index: usize) -> bool {
    choice >> (index % 64) & 1 == 1
}

/// Every elementwise op on one or two floats.
fn float_ops(dtype: DType) -> Vec<Elementwise> {
    let unary = UnaryOp::ALL.iter().map(|&op| op.into());
    let binary = BinaryOp::ALL.iter().map(|&op| op.into());
    let conversions = DType::ALL.iter().map(|&to| Elementwise::Convert(to));
    let all =
        unary.chain(binary).chain(conversions).chain([Direction::Lt.into(), Direction::Eq.into()]);
    all.filter(|op: &Elementwise| op.result_dtype(dtype).is_ok()).collect()
}

proptest! {
    /// The operands are a subnormal number and one that is barely normal, in each order.
    #[test]
    fn where_subnormals_are_flushed_folding_gives_what_a_run_does(
        dtype in proptest::sample::select(&[DType::F16, DType::BF16, DType::F32, DType::F64][..]),
        choice: proptest::sample::Index,
        noise: [u64; 2],
    ) {
        let Kind::Float(format) = dtype.kind() else { unreachable!() };
        let smallest_normal = 1 << format.mantissa_bits;
        let [small, normal] = noise.map(|bits| bits & (format.sign_bit() | (smallest_normal - 1)));
        let pair = [small, normal | smallest_normal].map(|bits| bits.to_le_bytes()[..dtype.width()].to_vec());
        let bytes = [pair.concat(), [&pair[1][..], &pair[0]].concat()];
        let (op, ty) = (*choice.get(&float_ops(dtype)), TensorType::new(dtype, [2]));

        let (store, limits) = (store(), Limits::default());
        let mut builder = Builder::new(&store, &limits)?;
        let operands = Vec::from_iter(builder.begin_region([&ty; 2])?.iter());
        let result = builder.apply(op, &operands[..op.arity()])?;
        let body = builder.end_region(&[result])?;
        let module = builder.finish_main(body)?;

        let mut compactor = Compactor::new(&store, &limits, &plimsoll_exec::evaluate);
        let mut inputs = Vec::new();
        for (index, bytes) in bytes.iter().enumerate() {
            let copy = || Buffer::copy_of(bytes, store.ledger(), Owner::Constants);
            compactor = compactor.freeze(index, Literal::dense(ty.clone(), store.intern(copy()?)?)?);
            inputs.push(Tensor::new(ty.clone(), copy()?)?);
        }
        let folded = compactor.compact(&module)?;
        prop_assert_eq!(folded.op_count(), 1);
        let [found, expected] = [(&folded, &[][..]), (&module, &inputs)]
            .map(|(module, inputs)| run_with(module, inputs, Subnormals::Flush));
        assert_same_bits(&found, &expected);
    }

    #[test]
    fn the_result_verifies_and_gives_the_same_bits(recipe in programs()) {
        let store = store();
        let Sample { module, inputs } = recipe.cook(&store);
        let compacted = compact(&module, &store);
        compacted.verify().unwrap();
        prop_assert_eq!(compacted.functions().len(), 1);
        prop_assert!(compacted.arguments().eq(module.arguments()));
        prop_assert!(compacted.results().eq(module.results()));
        assert_same_bits(&run_plain(&compacted, &inputs), &run_plain(&module, &inputs));
    }

    #[test]
    fn freezing_arguments_and_dropping_results_keeps_the_rest(
        recipe in programs(),
        frozen: u64,
        kept: u64,
    ) {
        let (store, limits) = (store(), Limits::default());
        let Sample { module, inputs } = recipe.cook(&store);
        let results = run_plain(&module, &inputs).into_iter().enumerate();
        let (kept, expected): (Vec<_>, Vec<_>) = results.filter(|(i, _)| is_chosen(kept, *i)).unzip();
        let mut compactor = Compactor::new(&store, &limits, &evaluate_exactly);
        let (mut open, mut ports) = (Vec::new(), Vec::new());
        for (index, (input, port)) in inputs.into_iter().zip(module.arguments()).enumerate() {
            if is_chosen(frozen, index) {
                let buffer = Buffer::copy_of(input.bytes(), store.ledger(), Owner::Constants)?;
                let literal = Literal::dense(input.ty().clone(), store.intern(buffer)?)?;
                compactor = compactor.freeze(index, literal);
            } else {
                open.push(input);
                ports.push(port);
            }
        }
        let compacted = compactor.keep_results(&kept).compact(&module)?;
        prop_assert!(compacted.arguments().eq(ports));
        prop_assert!(compacted.results().eq(kept.iter().filter_map(|&i| module.results().nth(i))));
        assert_same_bits(&run_plain(&compacted, &open), &expected);
        prop_assert_eq!(compact(&compacted, &store).to_string(), compacted.to_string());
    }

    #[test]
    fn compacting_twice_changes_nothing(recipe in programs()) {
        let store = store();
        let once = compact(&recipe.cook(&store).module, &store);
        let twice = compact(&once, &store);
        prop_assert_eq!(twice.to_string(), once.to_string());
        prop_assert_eq!(twice.bytes(), once.bytes());
    }

    #[test]
    fn what_is_retained_depends_only_on_the_live_program(
        recipe in programs(),
        dead in proptest::collection::vec(any::<u8>(), 1..1000),
    ) {
        let retained = |recipe: Recipe| {
            let store = store();
            let compacted = compact(&recipe.cook(&store).module, &store);
            (store.ledger().usage().total(), compacted.to_string())
        };
        prop_assert_eq!(retained(recipe.clone().with_dead_material(&dead)), retained(recipe));
    }
}
