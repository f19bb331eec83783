//! Heap tests that cross crates: thirteen kinds of leak that other ML runtimes have had, each tried on
//! the public library; serving with state; and sweeps that take all the shipped code through the gauge.

mod leaks;
mod serving;
mod sweeps;

use leaks::{caches, lifetimes, resources, training};

plimsoll_gauge::heap_tests![
    caches::a_cache_pins_its_keys,
    caches::a_cached_value_pins_its_own_key,
    training::a_key_changes_on_every_call,
    caches::one_plan_for_each_shape,
    lifetimes::an_arena_never_shrinks,
    lifetimes::the_error_path_leaks,
    resources::thread_state_outlives_the_work,
    training::state_retains_its_history,
    lifetimes::an_interner_only_grows,
    resources::resources_outside_the_heap_pile_up,
    caches::reclamation_is_deferred,
    lifetimes::values_with_no_consumer_stay,
    resources::the_allocator_keeps_freed_memory,
    serving::runs_that_borrow_are_quiet,
    serving::conversations_are_flat,
    serving::conversations_that_are_kept_leak,
    serving::the_ledger_covers_states,
    serving::keeping_state_is_flat,
    serving::casting_weights_is_flat,
    serving::prepared_calls_stay_within_the_budget,
    serving::prepared_calls_that_hide_their_heap_leak,
    serving::batches_are_quiet,
    serving::scoring_files_is_flat,
    sweeps::texts::decoding_every_case,
    sweeps::texts::rewriting_every_case,
    sweeps::texts::rare_texts,
    sweeps::texts::damaged_jaxprs,
    sweeps::texts::damaged_stablehlo,
    sweeps::bytecode::whole_and_damaged,
    sweeps::programs::conformance_cases,
    sweeps::programs::rare_kernels,
    sweeps::programs::listings_and_refusals,
    sweeps::programs::small_generated_programs,
    sweeps::programs::generated_loops,
    sweeps::programs::large_generated_programs,
    sweeps::programs::every_elementwise_op_on_every_type,
    sweeps::files::reading,
    sweeps::files::other_kinds_of_file,
    sweeps::files::writing,
    sweeps::library::serving,
    sweeps::library::refusals,
    sweeps::library::every_limit,
    sweeps::training::training_and_resuming,
    sweeps::training::refusals,
];
