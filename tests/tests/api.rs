//! The parts of the public API that `cargo xtask api` cannot see: the types of parameters, results
//! and fields, and what one crate re-exports from another. See `docs/stability.md`.
//!
//! This file passes by compiling. It stands for users' code, so add to it, but change nothing.
#![allow(clippy::needless_lifetimes, clippy::type_complexity)]

/// Checks that each function can be called with these types, and returns this one. `'a` stands
/// for any lifetime.
macro_rules! signatures {
    ($($function:path: $signature:ty;)+) => {
        const _: fn(&()) = {
            fn check<'a>(_: &'a ()) {
                $(let _: $signature = $function;)+
            }
            check
        };
    };
}

/// Checks that each struct has these fields, of these types.
macro_rules! fields {
    ($($owner:ident { $($field:ident: $type:ty),+ })+) => {
        $($(const _: fn($owner) -> $type = |owner| owner.$field;)+)+
    };
}

mod library {
    use std::fs::File;
    use std::path::{Path, PathBuf};
    use std::time::Duration;

    use plimsoll::files::{self, Entry, Named, TensorFile};
    use plimsoll::optim::{Chain, Subscriber};
    use plimsoll::*;

    /// One of the types that name an argument or a result.
    type Name = &'static str;

    signatures! {
        Arena::fit: fn(&mut Arena, &Executor<'_>) -> Result<()>;
        Arena::shrink_to: fn(&mut Arena, usize) -> Result<()>;
        Arena::bytes: fn(&Arena) -> usize;
        Binder::weights: fn(Binder<'a>, Weights) -> Binder<'a>;
        Binder::backend: fn(Binder<'a>, Backend) -> Binder<'a>;
        Binder::shape: fn(Binder<'a>, Name, [usize; 2]) -> Binder<'a>;
        Binder::argument: fn(Binder<'a>, Name, Tensor) -> Binder<'a>;
        Binder::borrow_argument: fn(Binder<'a>, Name, &'a [f32]) -> Binder<'a>;
        Binder::borrow_argument_mut: fn(Binder<'a>, Name, &'a mut [f32]) -> Binder<'a>;
        Binder::borrow_result: fn(Binder<'a>, Name, &'a mut [f32]) -> Binder<'a>;
        Binder::accumulate: fn(Binder<'a>, Name) -> Binder<'a>;
        Binder::discard: fn(Binder<'a>, Name) -> Binder<'a>;
        Binder::replace: fn(Binder<'a>, Name, Name) -> Binder<'a>;
        Binder::without_arena: fn(Binder<'a>) -> Binder<'a>;
        Binder::bind: fn(Binder<'a>) -> Result<Executor<'a>>;
        Binder::inspect: fn(Binder<'a>) -> Result<Inspection>;
        Binder::result_types: fn(Binder<'a>) -> Result<Vec<TensorType>>;
        Compaction::keep: fn(Compaction, Name) -> Compaction;
        Compaction::weights: fn(Compaction, Weights) -> Compaction;
        Compaction::separate_weights: fn(Compaction) -> Compaction;
        Compaction::finish: fn(Compaction) -> Result<Compacted>;
        Executor::rebind: fn(&mut Executor<'a>, Binder<'a>) -> Result<()>;
        Executor::arguments: fn(&'a Executor<'a>) -> &'a Signature;
        Executor::results: fn(&'a Executor<'a>) -> &'a Signature;
        Executor::bound_bytes: fn(&Executor<'a>) -> usize;
        Executor::argument: fn(&'a Executor<'a>, Name) -> Result<&'a [f32]>;
        Executor::argument_mut: fn(&'a mut Executor<'a>, Name) -> Result<&'a mut [f32]>;
        Executor::argument_bytes_mut: fn(&'a mut Executor<'a>, Name) -> Result<&'a mut [u8]>;
        Executor::result: fn(&'a Executor<'a>, Name) -> Result<&'a [f32]>;
        Executor::result_mut: fn(&'a mut Executor<'a>, Name) -> Result<&'a mut [f32]>;
        Executor::result_bytes: fn(&'a Executor<'a>, Name) -> Result<&'a [u8]>;
        Executor::save_results: fn(&Executor<'a>, PathBuf) -> Result<()>;
        Executor::run: fn(&mut Executor<'a>) -> Result<()>;
        Executor::run_in: fn(&mut Executor<'a>, &mut Arena) -> Result<()>;
        Executor::set_timeout: fn(&mut Executor<'a>, Option<Duration>);
        Executor::canceller: fn(&Executor<'a>) -> Canceller;
        Port::name: fn(&Port) -> &str;
        Port::ty: fn(&Port) -> &TensorType;
        Port::accepts_shape: fn(&Port, &[usize]) -> bool;
        Program::name: fn(&Program) -> &str;
        Program::arguments: fn(&Program) -> &Signature;
        Program::results: fn(&Program) -> &Signature;
        Program::runtime: fn(&Program) -> &Runtime;
        Program::binder: fn(&Program) -> Binder<'a>;
        Program::into_binder: fn(Program) -> Binder<'a>;
        Program::compaction: fn(&Program) -> Compaction;
        Program::size: fn(&Program) -> ProgramSize;
        Program::source_size: fn(&Program) -> ProgramSize;
        Program::write: fn(&Program, File, Constants) -> Result<()>;
        Program::trainer: fn(&Program) -> TrainerBuilder;
        Runtime::new: fn() -> Result<Runtime>;
        Runtime::builder: fn() -> RuntimeBuilder;
        Runtime::load: fn(&Runtime, PathBuf) -> Result<Program>;
        Runtime::load_from: fn(&Runtime, &str, File) -> Result<Program>;
        Runtime::load_weights: fn(&Runtime, PathBuf) -> Result<Weights>;
        Runtime::weights: fn(&Runtime, Vec<(String, Tensor)>) -> Result<Weights>;
        Runtime::open_tensors: fn(&Runtime, PathBuf) -> Result<TensorFile>;
        Runtime::open_tensors_from: fn(&Runtime, &str, Vec<u8>) -> Result<TensorFile>;
        Runtime::tensor: fn(&Runtime, [usize; 2], &[f32]) -> Result<Tensor>;
        Runtime::arena: fn(&Runtime) -> Arena;
        Runtime::usage: fn(&Runtime) -> Usage;
        Runtime::cache_usage: fn(&Runtime) -> CacheUsage;
        Runtime::idle_bytes: fn(&Runtime) -> usize;
        Runtime::limits: fn(&Runtime) -> &Limits;
        Runtime::threads: fn(&Runtime) -> usize;
        RuntimeBuilder::memory_limit: fn(RuntimeBuilder, usize) -> RuntimeBuilder;
        RuntimeBuilder::cache_budget: fn(RuntimeBuilder, usize) -> RuntimeBuilder;
        RuntimeBuilder::threads: fn(RuntimeBuilder, usize) -> RuntimeBuilder;
        RuntimeBuilder::limits: fn(RuntimeBuilder, Limits) -> RuntimeBuilder;
        RuntimeBuilder::build: fn(RuntimeBuilder) -> Result<Runtime>;
        Signature::find: fn(&Signature, &str) -> Result<Option<usize>>;
        Signature::index_of: fn(&Signature, Name) -> Result<usize>;
        Signature::port: fn(&'a Signature, Name) -> Result<&'a Port>;
        Trainer::step: fn(&mut Trainer) -> Result<f64>;
        Trainer::progress: fn(&Trainer) -> Progress;
        Trainer::learning_rate: fn(&Trainer) -> Option<f64>;
        Trainer::bound_bytes: fn(&Trainer) -> usize;
        Trainer::input_mut: fn(&'a mut Trainer, &str) -> Result<&'a mut [f32]>;
        Trainer::param: fn(&'a Trainer, &str) -> Result<&'a [f32]>;
        Trainer::save: fn(&Trainer, PathBuf) -> Result<()>;
        Trainer::save_checkpoint: fn(&Trainer, PathBuf) -> Result<()>;
        Trainer::subscriber: fn(&Trainer) -> Option<Subscriber>;
        Trainer::publish: fn(&mut Trainer) -> Result<bool>;
        TrainerBuilder::params: fn(TrainerBuilder, TensorFile) -> TrainerBuilder;
        TrainerBuilder::param: fn(TrainerBuilder, &str, Tensor) -> TrainerBuilder;
        TrainerBuilder::state: fn(TrainerBuilder, TensorFile) -> TrainerBuilder;
        TrainerBuilder::data: fn(TrainerBuilder, TensorFile) -> TrainerBuilder;
        TrainerBuilder::weights: fn(TrainerBuilder, Weights) -> TrainerBuilder;
        TrainerBuilder::input: fn(TrainerBuilder, &str, [usize; 2]) -> TrainerBuilder;
        TrainerBuilder::rng: fn(TrainerBuilder, &str) -> TrainerBuilder;
        TrainerBuilder::optimizer: fn(TrainerBuilder, Chain) -> TrainerBuilder;
        TrainerBuilder::seed: fn(TrainerBuilder, u64) -> TrainerBuilder;
        TrainerBuilder::shuffle: fn(TrainerBuilder, bool) -> TrainerBuilder;
        TrainerBuilder::batch_size: fn(TrainerBuilder, usize) -> TrainerBuilder;
        TrainerBuilder::data_budget: fn(TrainerBuilder, usize) -> TrainerBuilder;
        TrainerBuilder::cast: fn(TrainerBuilder, bool) -> TrainerBuilder;
        TrainerBuilder::backend: fn(TrainerBuilder, Backend) -> TrainerBuilder;
        TrainerBuilder::skip_non_finite: fn(TrainerBuilder, u64) -> TrainerBuilder;
        TrainerBuilder::snapshots: fn(TrainerBuilder, usize) -> TrainerBuilder;
        TrainerBuilder::resume: fn(TrainerBuilder, TensorFile) -> TrainerBuilder;
        TrainerBuilder::bind: fn(TrainerBuilder) -> Result<Trainer>;
        Weights::save: fn(&Weights, PathBuf) -> Result<()>;
    }

    fields! {
        CacheUsage { bytes: usize, programs: usize, plans: usize, hits: u64, misses: u64 }
        Compacted { program: Program, weights: Weights }
        Inspection { arguments: Signature, results: Signature, bound_bytes: usize,
            constant_bytes: usize, argument_bytes: usize, result_bytes: usize, arena_bytes: usize,
            plan_bytes: usize, peak_live_bytes: usize, steps: Vec<PlanStep>,
            largest_values: Vec<PlanValue> }
        PlanStep { kernel: &'static str, ops: Vec<&'static str>, place: String, live_bytes: usize }
        PlanValue { ty: TensorType, place: String }
        ProgramSize { ops: usize, constant_bytes: usize }
        Progress { steps: u64, skipped: u64, first_loss: Option<f64>, last_loss: Option<f64> }
    }

    // Lending, and state.
    signatures! {
        Binder::dimension: fn(Binder<'a>, &str, usize) -> Binder<'a>;
        Binder::without_buffers: fn(Binder<'a>) -> Binder<'a>;
        Binder::without_state: fn(Binder<'a>) -> Binder<'a>;
        CallContext::check: fn(&CallContext<'a>) -> Result<()>;
        CallContext::site: fn(&'a CallContext<'a>) -> &'a CallSite;
        Custom::prepare: fn(&Custom, &CallSite) -> Result<Option<Box<dyn PreparedCall>>>;
        Executor::argument_bytes: fn(&'a Executor<'a>, Name) -> Result<&'a [u8]>;
        Executor::lend: fn(&'a mut Executor<'static>) -> Loan<'a, 'static>;
        Executor::new_state: fn(&Executor<'a>) -> Result<State>;
        Executor::rebind_keeping_state: fn(&mut Executor<'a>, Binder<'a>) -> Result<()>;
        Loan::argument: fn(Loan<'a, 'a>, Name, &'a [f32]) -> Loan<'a, 'a>;
        Loan::argument_mut: fn(Loan<'a, 'a>, Name, &'a mut [f32]) -> Loan<'a, 'a>;
        Loan::result: fn(Loan<'a, 'a>, Name, &'a mut [f32]) -> Loan<'a, 'a>;
        Loan::argument_bytes: fn(Loan<'a, 'a>, Name, &'a [u8]) -> Loan<'a, 'a>;
        Loan::argument_bytes_mut: fn(Loan<'a, 'a>, Name, &'a mut [u8]) -> Loan<'a, 'a>;
        Loan::result_bytes: fn(Loan<'a, 'a>, Name, &'a mut [u8]) -> Loan<'a, 'a>;
        Loan::state: fn(Loan<'a, 'a>, &'a mut State) -> Loan<'a, 'a>;
        Loan::arena: fn(Loan<'a, 'a>, &'a mut Arena) -> Loan<'a, 'a>;
        Loan::run: fn(Loan<'a, 'a>) -> Result<()>;
        Runtime::zeros: fn(&Runtime, TensorType) -> Result<Tensor>;
        Signature::subtree: fn(&Signature, Name) -> Result<Vec<usize>>;
        State::tensors: fn(&State) -> &Signature;
        State::get: fn(&'a State, Name) -> Result<&'a [f32]>;
        State::get_mut: fn(&'a mut State, Name) -> Result<&'a mut [f32]>;
        State::get_bytes: fn(&'a State, Name) -> Result<&'a [u8]>;
        State::get_bytes_mut: fn(&'a mut State, Name) -> Result<&'a mut [u8]>;
        State::clear: fn(&mut State);
        State::bytes: fn(&State) -> usize;
        Weights::cast_for: fn(Weights, &Program) -> Result<Weights>;
    }

    // What the library re-exports.
    signatures! {
        Entry::key: fn(&Entry) -> &str;
        Entry::ty: fn(&Entry) -> Result<&TensorType>;
        Error::new: fn(ErrorKind, String) -> Error;
        Error::invalid: fn(String) -> Error;
        Error::unsupported: fn(String) -> Error;
        Error::over_limit: fn(String) -> Error;
        Error::kind: fn(&Error) -> ErrorKind;
        Error::at: fn(Error, String) -> Error;
        Tensor::ty: fn(&Tensor) -> &TensorType;
        Tensor::bytes: fn(&Tensor) -> &[u8];
        Tensor::bytes_mut: fn(&mut Tensor) -> &mut [u8];
        Tensor::as_slice: fn(&Tensor) -> Result<&[f32]>;
        Tensor::as_mut_slice: fn(&mut Tensor) -> Result<&mut [f32]>;
        TensorFile::path: fn(&TensorFile) -> &Path;
        TensorFile::entries: fn(&TensorFile) -> &[Entry];
        TensorFile::find: fn(&TensorFile, &str) -> Option<usize>;
        TensorFile::metadata: fn(&'a TensorFile, &str) -> Option<&'a str>;
        TensorFile::read: fn(&mut TensorFile, usize) -> Result<Tensor>;
        TensorFile::read_as: fn(&mut TensorFile, usize, DType) -> Result<Tensor>;
        TensorFile::read_into: fn(&mut TensorFile, usize, DType, &mut [u8]) -> Result<()>;
        TensorType::new: fn(DType, [usize; 2]) -> TensorType;
        TensorType::scalar: fn(DType) -> TensorType;
        TensorType::dtype: fn(&TensorType) -> DType;
        TensorType::shape: fn(&TensorType) -> &[usize];
        TensorType::rank: fn(&TensorType) -> usize;
        TensorType::is_static: fn(&TensorType) -> bool;
        TensorType::elements: fn(&TensorType) -> usize;
        TensorType::bytes: fn(&TensorType) -> usize;
        TensorType::with_dtype: fn(&TensorType, DType) -> TensorType;
        TensorType::with_shape: fn(&TensorType, [usize; 2]) -> TensorType;
        Canceller::cancel: fn(&Canceller);
        Usage::total: fn(&Usage) -> usize;
        Usage::peak: fn(&Usage) -> usize;
        Usage::of: fn(&Usage, Owner) -> usize;
        CallSite::target: fn(&CallSite) -> &str;
        CallSite::config: fn(&CallSite) -> &str;
        CallSite::arguments: fn(&CallSite) -> &[TensorType];
        CallSite::results: fn(&CallSite) -> &[TensorType];
        files::save: fn(PathBuf, &[Named<'_>], &[(&str, &str)]) -> Result<()>;
    }

    fields! {
        C128 { re: f64, im: f64 }
        C64 { re: f32, im: f32 }
        Limits { memory_bytes: usize, rank: usize, nesting: usize, ops: usize,
            loop_iterations: u64 }
    }

    const _: Option<(Bool, bf16, f16)> = None;
    const _: [usize; 2] = [DYNAMIC, MIB];
    const _: DType = <f32 as Element>::DTYPE;
    const _: [Owner; 7] = {
        use Owner::*;
        [Constants, Programs, Plans, Caches, Executors, Optimizer, Data]
    };

    struct Custom;

    impl CustomCall for Custom {
        fn scratch_bytes(&self, _: &CallSite) -> Result<usize> {
            Ok(0)
        }

        fn run(&self, _: &CallSite, _: &[&[u8]], _: &mut [&mut [u8]], _: &mut [u8]) -> Result<()> {
            Ok(())
        }
    }

    signatures! {
        RuntimeBuilder::custom_call: fn(RuntimeBuilder, &str, Custom) -> RuntimeBuilder;
    }
}

mod optimizers {
    use plimsoll::optim::*;

    signatures! {
        sgd: fn(f64) -> Sgd;
        adam: fn(f64) -> Adam;
        adamw: fn(Schedule) -> AdamW;
        radam: fn(CosineDecay) -> RAdam;
        Layout::flat::<f32>: fn(usize) -> Layout;
        Chain::new: fn() -> Chain;
        Chain::then: fn(Chain, Chain) -> Chain;
        Chain::check: fn(&Chain) -> Result<()>;
        Chain::state_bytes: fn(&Chain, &Layout) -> usize;
        Optimizer::new: fn(Chain, &Layout) -> Result<Optimizer>;
        Optimizer::with_threads: fn(Optimizer, usize) -> Result<Optimizer>;
        Optimizer::step: fn(&mut Optimizer, &mut [f32], &[f32]) -> Result<Outcome>;
        Optimizer::learning_rate: fn(&Optimizer) -> Option<f64>;
        Optimizer::chain: fn(&Optimizer) -> &Chain;
        Optimizer::bytes: fn(&Optimizer) -> usize;
        Publisher::new: fn(&Layout, usize) -> Result<Publisher>;
        Publisher::subscriber: fn(&Publisher) -> Subscriber;
        Publisher::bytes: fn(&Publisher) -> usize;
        Schedule::at: fn(&Schedule, u64) -> f64;
        Snapshot::step: fn(&Snapshot) -> u64;
        Snapshot::get: fn(&'a Snapshot, &str) -> Result<&'a [f32]>;
        Subscriber::latest: fn(&Subscriber) -> Option<Snapshot>;
    }

    const _: Option<(DType, Error, ErrorKind, Tensor, TensorType)> = None;
}

/// Decoding, compacting and running without a runtime.
mod stages {
    use std::fs::File;
    use std::io;

    use plimsoll_compact::{Compactor, Evaluator};
    use plimsoll_decode::{Decoder, Visitor};
    use plimsoll_exec::*;
    use plimsoll_ir::{Literal, Module};
    use plimsoll_tensor::{BlobStore, Ledger, Limits, Owner, Result, Tensor, TensorType, Usage};

    signatures! {
        Ledger::new: fn(usize) -> Ledger;
        Ledger::unlimited: fn() -> Ledger;
        Ledger::limit: fn(&Ledger) -> usize;
        Ledger::usage: fn(&Ledger) -> Usage;
        Pool::new: fn(usize) -> io::Result<Pool>;
        Pool::threads: fn(&Pool) -> usize;
        BlobStore::new: fn(Ledger) -> BlobStore;
        BlobStore::ledger: fn(&BlobStore) -> &Ledger;
        Decoder::new: fn(&BlobStore, &Limits) -> Decoder;
        Decoder::decode: fn(&Decoder, &str, File) -> Result<Module>;
        Decoder::visit: fn(&Decoder, &str, File, &mut dyn Visitor) -> Result<()>;
        Compactor::fold_limit: fn(Compactor<'a>, usize) -> Compactor<'a>;
        Compactor::freeze: fn(Compactor<'a>, usize, Literal) -> Compactor<'a>;
        Compactor::specialize: fn(Compactor<'a>, usize, TensorType) -> Compactor<'a>;
        Compactor::keep_results: fn(Compactor<'a>, &[usize]) -> Compactor<'a>;
        Compactor::compact: fn(&Compactor<'a>, &Module) -> Result<Module>;
        Bindings::argument: fn(Bindings<'a>, usize, Storage<'a>) -> Bindings<'a>;
        Bindings::result: fn(Bindings<'a>, usize, Storage<'a>) -> Bindings<'a>;
        Bindings::without_arena: fn(Bindings<'a>) -> Bindings<'a>;
        Draft::new: fn(&Module, &PlanOptions) -> Result<Draft>;
        Draft::summary: fn(&Draft) -> &Summary;
        Draft::finish: fn(Draft, &BlobStore) -> Result<Plan>;
        Executor::bind: fn(Plan, Bindings<'a>, &Pool, &Ledger) -> Result<Executor<'a>>;
        Executor::rebind: fn(&mut Executor<'a>, Plan, Bindings<'a>) -> Result<()>;
        Executor::plan: fn(&'a Executor<'a>) -> &'a Plan;
        Executor::argument: fn(&'a Executor<'a>, usize) -> &'a [u8];
        Executor::argument_mut: fn(&'a mut Executor<'a>, usize) -> Result<&'a mut [u8]>;
        Executor::result: fn(&'a Executor<'a>, usize) -> &'a [u8];
        Executor::result_mut: fn(&'a mut Executor<'a>, usize) -> Result<&'a mut [u8]>;
        Executor::run: fn(&mut Executor<'a>) -> Result<()>;
        Executor::run_in: fn(&mut Executor<'a>, &mut Arena) -> Result<()>;
        Executor::canceller: fn(&Executor<'a>) -> Canceller;
        evaluate: fn(&Module, &BlobStore, &Limits) -> Result<Vec<Tensor>>;
    }

    fields! {
        PlanOptions { backend: Backend, threads: usize, requests: Vec<Request>,
            custom_calls: CustomCalls, limits: Limits }
    }

    const _: for<'a> fn(&'a BlobStore, &'a Limits, &'a Evaluator<'a>) -> Compactor<'a> =
        |store, limits, evaluator| Compactor::new(store, limits, evaluator);
    const _: &Evaluator<'_> = &evaluate;
    const _: Option<Owner> = None;
}

/// `Send` and `Sync` follow from private fields, so they are easy to lose by accident.
mod threads {
    use plimsoll::{files, optim};
    use plimsoll_cache as cache;
    use plimsoll_exec as exec;
    use plimsoll_gauge as gauge;

    const fn is_sent<T: Send>() {}
    const fn is_shared<T: Send + Sync>() {}

    const _: () = {
        is_sent::<(plimsoll::Executor<'_>, exec::Executor<'_>, exec::Draft, files::TensorFile)>();
        is_sent::<(plimsoll::Trainer, plimsoll::TrainerBuilder)>();

        is_shared::<(plimsoll::Runtime, plimsoll::RuntimeBuilder, plimsoll::Program)>();
        is_shared::<(plimsoll::Weights, plimsoll::Binder<'_>, plimsoll::Compaction)>();
        is_shared::<(plimsoll::Arena, plimsoll::Canceller, plimsoll::Inspection)>();
        is_shared::<(plimsoll::Tensor, plimsoll::Error)>();
        is_shared::<plimsoll::State>();
        is_shared::<(optim::Chain, optim::Schedule, optim::Layout, optim::Optimizer)>();
        is_shared::<(optim::Publisher, optim::Subscriber, optim::Snapshot)>();
        is_shared::<(cache::Cache<u8, u8>, cache::Key<u8>, cache::Anchor, cache::Registry)>();
        is_shared::<(gauge::Gauge, gauge::Report)>();
        is_shared::<(plimsoll_tensor::Ledger, plimsoll_tensor::BlobStore, plimsoll_tensor::Blob)>();
        is_shared::<(plimsoll_ir::Module, plimsoll_ir::Literal)>();
        is_shared::<(plimsoll_decode::Decoder, plimsoll_compact::Compactor<'_>)>();
        is_shared::<(exec::Plan, exec::PlanOptions, exec::Pool, exec::Arena)>();
    };
}
