//! Sequences of create, compile, run, fail and destroy through the C interface, under a small limit.
//!
//! After every action the real heap is within what the device says that it holds, and that is within
//! the limit. Every array that can be read has the right elements, and the end returns every byte.
#![no_main]

#[path = "../../crates/plimsoll-pjrt/tests/caller/mod.rs"]
mod caller;

use caller::{Buffer, Client, Executable, Function, RESOURCE_EXHAUSTED, Result, call, program};
use libfuzzer_sys::fuzz_target;
use plimsoll_gauge::{Counting, assert_returned, live_bytes};

#[global_allocator]
static HEAP: Counting = Counting;

const SLOTS: usize = 4;
const MAX_ACTIONS: usize = 64;

/// Everything is inline, so that the heap holds only what the plug-in does.
struct World {
    client: Client,
    arrays: [Option<Array>; SLOTS],
    /// With the length of the vectors that it takes, until it is deleted.
    executables: [Option<(Executable, Option<usize>)>; SLOTS],
}

struct Array {
    buffer: Buffer,
    len: usize,
    /// The value of every element, until it is deleted or donated.
    value: Option<f32>,
    views: usize,
}

fuzz_target!(|input: &[u8]| {
    let Some((&limit, actions)) = input.split_first() else { return };
    assert_returned(|| {
        let (before, limit) = (live_bytes(), (16 + 2 * usize::from(limit)) << 10);
        let client = Client::with("memory_limit", &limit.to_string()).unwrap();
        let (idle, _) = client.usage();
        let mut world =
            World { client, arrays: Default::default(), executables: Default::default() };
        for &action in actions.as_chunks().0.iter().take(MAX_ACTIONS) {
            if let Err(failure) = world.act(action) {
                assert_eq!(failure.code, RESOURCE_EXHAUSTED, "{}", failure.message);
            }
            world.arrays.iter().flatten().for_each(Array::check);
            let (heap, (counted, peak)) = (live_bytes() - before, world.client.usage());
            assert!(heap <= counted, "{heap} bytes of heap, and {counted} counted");
            assert!(peak <= limit);
        }
        drop((world.arrays, world.executables));
        assert_eq!(world.client.usage().0, idle);
    });
});

impl World {
    fn act(&mut self, [kind, choices, size]: [u8; 3]) -> Result<()> {
        let [slot, other] = [0, 2].map(|shift| usize::from(choices >> shift) % SLOTS);
        // There are few lengths, so that arrays often fit an executable.
        let len = [0, 3, 40, 200][usize::from(size) % 4];
        match (kind % 12, &mut self.arrays[slot]) {
            (0, _) => {
                self.executables[slot] = Some((self.client.compile(program(len))?, Some(len)));
            }
            (1, place) => {
                let value = f32::from(size / 4);
                *place = Some(Array::new(self.client.vector(&vec![value; len])?, len, value));
            }
            (2..=4, _) => self.run(other, slot, choices & 0x10 != 0)?,
            (5, Some(array)) => {
                call(Function::DeleteBuffer, [array.buffer.0])?;
                array.value = None;
            }
            (6, Some(array)) => {
                let outcome = call(Function::BeginView, [array.buffer.0]);
                assert_eq!(outcome.is_ok(), array.value.is_some());
                array.views += usize::from(outcome.is_ok());
            }
            (7, Some(array)) => {
                assert_eq!(call(Function::EndView, [array.buffer.0]).is_ok(), array.views > 0);
                array.views = array.views.saturating_sub(1);
            }
            (8, &mut Some(Array { ref buffer, len, value: Some(value), .. })) => {
                let [.., copy] = call(Function::CopyToDevice, [buffer.0, self.client.device, 0])?;
                self.arrays[other] = Some(Array::new(Buffer(copy), len, value));
            }
            (9, _) => {
                let mut damaged = program(len).into_bytes();
                let at = usize::from(size) * damaged.len() / 256;
                damaged[at] = choices;
                drop(self.client.compile(damaged));
            }
            (10, _) if choices & 0x10 != 0 => self.executables[slot] = None,
            (10, _) => {
                if let Some((executable, len)) = &mut self.executables[slot] {
                    call(Function::DeleteExecutable, [executable.0])?;
                    *len = None;
                }
            }
            (_, place) => *place = None,
        }
        Ok(())
    }

    /// Runs an executable on an array, and puts the sum in the next slot.
    fn run(&mut self, executable: usize, slot: usize, is_kept: bool) -> Result<()> {
        let (Some((executable, len)), Some(x)) =
            (&self.executables[executable], &mut self.arrays[slot])
        else {
            return Ok(());
        };
        let ones = self.client.vector(&vec![1.0; x.len])?;
        let outcome = executable.run_keeping(&[&x.buffer, &ones], if is_kept { &[0] } else { &[] });
        let Some(value) = x.value.filter(|_| *len == Some(x.len)) else {
            assert!(outcome.is_err());
            return Ok(());
        };
        let [sum, _] = outcome?;
        if !is_kept && x.views == 0 {
            x.value = None;
        }
        self.arrays[(slot + 1) % SLOTS] = Some(Array::new(sum, x.len, value + x.len as f32));
        Ok(())
    }
}

impl Array {
    fn new(buffer: Buffer, len: usize, value: f32) -> Self {
        Self { buffer, len, value: Some(value), views: 0 }
    }

    fn check(&self) {
        assert_eq!(self.buffer.is_deleted(), self.value.is_none());
        assert_eq!(self.buffer.read().ok(), self.value.map(|value| vec![value; self.len]));
    }
}
