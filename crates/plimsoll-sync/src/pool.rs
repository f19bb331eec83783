//! A fork-join pool that allocates nothing after it starts.
//!
//! The caller is worker 0. It takes the pool for a whole step as a [`Team`]; the other workers
//! spin while a team is at work and park soon after it ends.
//!
//! One word, the gate, guards the job on the caller's stack. Its low bits count the workers that
//! are inside. A worker enters only while the gate is open, and the caller does not return until
//! it has closed the gate and seen the count reach zero. So the caller never waits for a worker
//! that is asleep or has lost its core, unless that worker holds a task.
//!
//! `fork` copies a pool into the child process but not its threads, and a lock that one of them
//! held stays locked there. So in a child the pool touches nothing that it shared: the caller
//! does every task itself.
#![allow(unsafe_code)]

use std::any::Any;
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::{io, mem, process, ptr};

use crate::FloatMode;
use crate::primitives::atomic::{AtomicBool, AtomicPtr, AtomicUsize, Ordering};
use crate::primitives::{Arc, Condvar, Mutex, hint, lock, thread, wait};

const OPEN: usize = 1 << 15;
const INSIDE: usize = OPEN - 1;
/// The bits above `OPEN` number the jobs, so that a worker enters each only once.
const NEXT_JOB: usize = OPEN << 1;

/// Polls between yields, which keep a machine with too few cores moving.
const SPINS_PER_YIELD: u32 = if cfg!(plimsoll_loom) { 1 } else { 256 };
/// Polls after a team has ended, to bridge the gap between back-to-back steps.
const IDLE_SPINS: u32 = if cfg!(plimsoll_loom) { 1 } else { 4096 };

/// The usual 2 MiB, whatever `RUST_MIN_STACK` says. Loom counts in words.
const STACK_SIZE: usize = if cfg!(plimsoll_loom) { 1 << 18 } else { 2 << 20 };

/// Worker threads that end when the last clone drops.
#[derive(Clone, Debug)]
pub struct Pool(Arc<Workers>);

#[derive(Debug)]
struct Workers {
    shared: Arc<Shared>,
    handles: Vec<thread::JoinHandle<()>>,
    /// The process that has the threads.
    process: u32,
}

impl Workers {
    fn are_in_this_process(&self) -> bool {
        self.process == process::id()
    }
}

#[derive(Debug, Default)]
struct Shared {
    gate: AtomicUsize,
    job: AtomicPtr<()>,
    /// Set while a team has the workers.
    taken: AtomicBool,
    rest: Mutex<Rest>,
    wake: Condvar,
}

#[derive(Debug, Default)]
struct Rest {
    started: usize,
    parked: usize,
    shut_down: bool,
}

struct Job<'a> {
    work: &'a (dyn Fn(usize, usize) + Sync),
    /// Tasks not yet claimed, as `front << HALF | back`.
    unclaimed: AtomicUsize,
    /// The caller's, so that a task gives the same bits on any worker.
    float_mode: FloatMode,
    panic: Mutex<Option<Box<dyn Any + Send>>>,
}

const HALF: u32 = usize::BITS / 2;
const BACK: usize = (1 << HALF) - 1;

impl Job<'_> {
    /// Even workers take from the front and odd ones from the back, so that consecutive jobs over
    /// the same data tend to leave each part of it with the core that has it cached.
    fn claim(&self, worker: usize) -> Option<usize> {
        let from_front = worker.is_multiple_of(2);
        let take = |range: usize| {
            let step = || if from_front { range + (1 << HALF) } else { range - 1 };
            (range >> HALF < range & BACK).then(step)
        };
        let range = self.unclaimed.fetch_update(Ordering::Relaxed, Ordering::Relaxed, take).ok()?;
        Some(if from_front { range >> HALF } else { (range & BACK) - 1 })
    }

    /// Never unwinds: the gate is open, and must be closed or left afterwards.
    fn work_as(&self, worker: usize) {
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            while let Some(task) = self.claim(worker) {
                (self.work)(worker, task);
            }
        }));
        let Err(panic) = outcome else { return };
        let earlier = lock(&self.panic).replace(panic);
        // Even dropping a panic's payload can panic, with a payload that could do so again.
        if let Err(again) = catch_unwind(AssertUnwindSafe(|| drop(earlier))) {
            mem::forget(again);
        }
    }
}

impl Pool {
    /// The most threads that a pool may have.
    #[doc(hidden)]
    pub const MAX_THREADS: usize = 1024;

    /// A pool of `threads` workers, of which the caller is one. There are from 1 to 1,024, whatever
    /// is asked for.
    ///
    /// # Errors
    /// If the system cannot start a thread.
    pub fn new(threads: usize) -> io::Result<Self> {
        let threads = threads.clamp(1, Self::MAX_THREADS);
        let handles = Vec::with_capacity(threads - 1);
        let mut workers =
            Workers { shared: Arc::new(Shared::default()), handles, process: process::id() };
        for worker in 1..threads {
            let shared = workers.shared.clone();
            let builder =
                thread::Builder::new().name(format!("plimsoll-{worker}")).stack_size(STACK_SIZE);
            workers.handles.push(builder.spawn(move || shared.serve(worker))?);
        }
        // A starting thread allocates, which must not happen later, in the middle of a step.
        let mut rest = lock(&workers.shared.rest);
        while rest.started < threads - 1 {
            rest = wait(&workers.shared.wake, rest);
        }
        drop(rest);
        Ok(Self(Arc::new(workers)))
    }

    /// The number of workers, the caller included.
    pub fn threads(&self) -> usize {
        self.0.handles.len() + 1
    }

    /// A team for one step. It takes the workers at its first job, so a step with no parallel
    /// work wakes nobody.
    #[doc(hidden)]
    pub fn team(&self) -> Team<'_> {
        let workers = (self.threads() > 1).then_some(&*self.0);
        Team { workers, taken: Cell::new(false), busy: Cell::new(false) }
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        if !self.are_in_this_process() {
            // The handles name threads of the parent. To join or detach one here is an error.
            self.handles.drain(..).for_each(mem::forget);
            return;
        }
        lock(&self.shared.rest).shut_down = true;
        self.shared.wake.notify_all();
        for handle in self.handles.drain(..) {
            // A worker catches its tasks' panics, so there is no failure to report.
            let _ = handle.join();
        }
    }
}

impl Shared {
    fn serve(&self, worker: usize) {
        lock(&self.rest).started += 1;
        self.wake.notify_all();
        let mut last_job = 0;
        while self.park() {
            let (mut idle, mut spins) = (0, 0);
            while idle < IDLE_SPINS {
                self.try_job(worker, &mut last_job);
                idle = if self.taken.load(Ordering::Relaxed) { 0 } else { idle + 1 };
                pause(&mut spins);
            }
        }
    }

    /// Sleeps until a team takes the pool. Returns false on shutdown.
    fn park(&self) -> bool {
        let mut rest = lock(&self.rest);
        rest.parked += 1;
        while !rest.shut_down && !self.taken.load(Ordering::Relaxed) {
            rest = wait(&self.wake, rest);
        }
        rest.parked -= 1;
        !rest.shut_down
    }

    fn try_job(&self, worker: usize, last_job: &mut usize) {
        let gate = self.gate.load(Ordering::Relaxed);
        if gate & OPEN == 0 || gate & !INSIDE == *last_job {
            return;
        }
        if self.gate.compare_exchange(gate, gate + 1, Ordering::Acquire, Ordering::Relaxed).is_ok()
        {
            *last_job = gate & !INSIDE;
            // SAFETY: the job was stored before the gate opened, and `fork_join` keeps it alive
            // until this worker has left by the decrement below. `Job` is `Sync`.
            let job = unsafe { &*self.job.load(Ordering::Relaxed).cast::<Job<'_>>() };
            job.float_mode.during(|| job.work_as(worker));
            self.gate.fetch_sub(1, Ordering::Release);
        }
    }

    fn take(&self) -> bool {
        let taken =
            self.taken.compare_exchange(false, true, Ordering::Acquire, Ordering::Relaxed).is_ok();
        // Under the lock, a worker has either seen `taken` or is counted as parked.
        if taken && lock(&self.rest).parked > 0 {
            self.wake.notify_all();
        }
        taken
    }

    fn fork_join(&self, job: &Job<'_>) {
        self.job.store(ptr::from_ref(job).cast_mut().cast(), Ordering::Relaxed);
        self.gate.fetch_add(NEXT_JOB | OPEN, Ordering::Release);
        job.work_as(0);
        let mut gate = self.gate.fetch_and(!OPEN, Ordering::Acquire);
        let mut spins = 0;
        while gate & INSIDE != 0 {
            pause(&mut spins);
            gate = self.gate.load(Ordering::Acquire);
        }
    }
}

fn pause(spins: &mut u32) {
    *spins = spins.wrapping_add(1);
    if spins.is_multiple_of(SPINS_PER_YIELD) { thread::yield_now() } else { hint::spin_loop() }
}

/// One caller's use of a [`Pool`]. While another team has the workers, this one works alone.
#[derive(Debug)]
pub struct Team<'a> {
    workers: Option<&'a Workers>,
    /// Whether this team has the workers.
    taken: Cell<bool>,
    /// Whether a job is under way. There is one gate, so a task cannot start another job.
    busy: Cell<bool>,
}

impl Team<'_> {
    /// A team of the calling thread only.
    pub fn alone() -> Self {
        Self { workers: None, taken: Cell::new(false), busy: Cell::new(false) }
    }

    /// Calls `work(worker, task)` once for each task in `0..tasks`, and returns when all are done.
    ///
    /// `worker` is below [`Pool::threads`], and no two of these calls that overlap in time share
    /// one. Each has the caller's [`FloatMode`]. A panic in a task is resumed here, after every
    /// worker has stopped.
    pub fn run(&self, tasks: usize, work: &(dyn Fn(usize, usize) + Sync)) {
        let can_share = (2..=BACK).contains(&tasks) && !self.busy.get();
        let Some(workers) = self.workers.filter(|workers| can_share && self.take(workers)) else {
            return (0..tasks).for_each(|task| work(0, task));
        };
        let job = Job {
            work,
            unclaimed: AtomicUsize::new(tasks),
            float_mode: FloatMode::current(),
            panic: Mutex::new(None),
        };
        self.busy.set(true);
        workers.shared.fork_join(&job);
        self.busy.set(false);
        let panic = lock(&job.panic).take();
        if let Some(panic) = panic {
            resume_unwind(panic);
        }
    }

    /// Takes the workers, unless another team has them or they are in another process.
    fn take(&self, workers: &Workers) -> bool {
        if !self.taken.get() {
            self.taken.set(workers.are_in_this_process() && workers.shared.take());
        }
        self.taken.get()
    }
}

impl Drop for Team<'_> {
    fn drop(&mut self) {
        if let Some(workers) = self.workers
            && self.taken.get()
        {
            workers.shared.taken.store(false, Ordering::Release);
        }
    }
}
