//! Sequences of load, bind, rebind, run, fail and drop under a small memory limit.
//!
//! After every action the real heap is within what the ledger counts, and that is within the limit.
//! Steps allocate nothing and give the right sum, and the end returns every byte.
#![no_main]

use std::time::Duration;

use libfuzzer_sys::fuzz_target;
use plimsoll::{Backend, Binder, Deadline, ErrorKind, Executor, Program, Result, Runtime, Weights};
use plimsoll_gauge::{Counting, assert_quiet, assert_returned, live_bytes};

#[global_allocator]
static HEAP: Counting = Counting;

const AFFINE: &[u8] = include_bytes!("../../crates/plimsoll/tests/programs/affine.mlir");
const SLOTS: usize = 4;
const MAX_ACTIONS: usize = 64;

/// Everything is inline, so that the heap holds only what the runtime does.
struct World {
    runtime: Runtime,
    programs: [Option<Program>; SLOTS],
    /// With the value of each element of the bias.
    weights: [Option<(Weights, u8)>; SLOTS],
    /// With the sum that a run on ones must give.
    executors: [Option<(Executor<'static>, f32)>; SLOTS],
}

fuzz_target!(|input: &[u8]| {
    let Some((&[limit, budget], actions)) = input.split_first_chunk() else { return };
    assert_returned(|| {
        let before = live_bytes();
        let limit = (16 + usize::from(limit)) << 10;
        let builder = Runtime::builder().threads(1).cache_budget(usize::from(budget) << 10);
        let mut world = World {
            runtime: builder.memory_limit(limit).build().unwrap(),
            programs: Default::default(),
            weights: Default::default(),
            executors: Default::default(),
        };
        for &action in actions.as_chunks().0.iter().take(MAX_ACTIONS) {
            if let Err(error) = world.act(action) {
                assert_eq!(error.kind(), ErrorKind::OverLimit, "{error}");
            }
            let (heap, usage) = (live_bytes() - before, world.runtime.usage());
            assert!(heap <= usage.total(), "{heap} bytes of heap, and the ledger has {usage:?}");
            assert!(usage.peak() <= limit);
        }
        let runtime = world.runtime.clone();
        drop(world);
        assert_eq!(runtime.usage().total(), runtime.idle_bytes());
    });
});

impl World {
    fn act(&mut self, [kind, choices, size]: [u8; 3]) -> Result<()> {
        let slot = usize::from(choices) % SLOTS;
        match kind % 10 {
            0 => self.programs[slot] = Some(self.runtime.load_from("affine", AFFINE)?),
            1 => {
                let w = self.runtime.tensor([3, 2], &[1_f32, 0., 0., 1., 1., 1.])?;
                let b = self.runtime.tensor([2], &[f32::from(size); 2])?;
                self.weights[slot] = Some((self.runtime.weights([("w", w), ("b", b)])?, size));
            }
            2 | 3 => {
                let Some((binder, sum)) = self.binder(choices, size) else { return Ok(()) };
                match &mut self.executors[slot] {
                    Some((executor, expected)) if kind % 10 == 3 => {
                        executor.rebind(binder)?;
                        *expected = sum;
                    }
                    place => *place = Some((binder.bind()?, sum)),
                }
            }
            4 | 5 => self.executors.iter_mut().flatten().for_each(|(one, sum)| step(one, *sum)),
            6 => self.fail(slot, size),
            7 => self.programs[slot] = None,
            8 => self.weights[slot] = None,
            _ => self.executors[slot] = None,
        }
        Ok(())
    }

    fn binder(&mut self, choices: u8, size: u8) -> Option<(Binder<'static>, f32)> {
        let [program, weights] = [2, 4].map(|shift| usize::from(choices >> shift) % SLOTS);
        let binder = self.programs[program].as_ref()?.binder();
        let hand_over = choices & 0x40 != 0;
        let weights = &mut self.weights[weights];
        let (weights, bias) = if hand_over { weights.take()? } else { weights.clone()? };
        let backend = if choices & 0x80 == 0 { Backend::Fused } else { Backend::Plain };
        let rows = 1 + usize::from(size).pow(2) / 8;
        // Every partial sum is a whole number that an f32 holds exactly.
        let sum = rows as f32 * (4.0 + 2.0 * f32::from(bias));
        Some((binder.weights(weights).backend(backend).shape("x", [rows, 3]), sum))
    }

    fn fail(&mut self, slot: usize, size: u8) {
        let cut_short = &AFFINE[..usize::from(size) * (AFFINE.len() - 8) / 256];
        assert!(self.runtime.load_from("cut short", cut_short).is_err());
        if let (Some(program), Some((executor, _))) =
            (&self.programs[slot], &mut self.executors[slot])
        {
            assert!(executor.rebind(program.binder().shape("x", [1 << 30, 3])).is_err());
            assert!(executor.rebind(program.binder().shape("x", [1, 2])).is_err());
            let late = program.binder().deadline(&Deadline::after(Duration::ZERO));
            assert!(executor.rebind(late.shape("x", [1, 3])).is_err());
        }
    }
}

fn step(executor: &mut Executor<'_>, sum: f32) {
    assert_quiet(|| {
        executor.argument_mut::<f32>("x").unwrap().fill(1.0);
        executor.run().unwrap();
        assert_eq!(executor.result::<f32>("sum").unwrap(), [sum]);
    });
}
