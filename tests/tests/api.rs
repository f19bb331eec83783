//! What the public API promises and `cargo-semver-checks` cannot see. See `docs/stability.md`.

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
