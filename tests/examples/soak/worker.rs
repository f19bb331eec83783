//! One thread's random mix of everything that a service does.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::iter::Sum;
use std::sync::RwLock;
use std::thread;
use std::time::{Duration, Instant};

use plimsoll::files::PiecewiseFile;
use plimsoll::{
    Backend, Binder, CallContext, CallSite, CustomCall, DType, ErrorKind, Executor, Matcher,
    PreparedCall, Program, Result, Role, Runtime, State, TensorType, Weights,
};

const LIBRARY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../crates/plimsoll");
const ENCODER: &[u8] = include_bytes!("../../../crates/plimsoll/examples/models/encoder.mlir");

/// The model that all workers serve, and any of them may swap.
#[derive(Clone)]
pub(crate) struct Model(Program, Weights);

impl Model {
    pub(crate) fn load(runtime: &Runtime) -> Result<Self> {
        let weights =
            runtime.load_weights(format!("{LIBRARY}/examples/models/encoder.safetensors"));
        Ok(Self(runtime.load_from("encoder", ENCODER)?, weights?))
    }
}

/// A custom call that ends only when its run is stopped.
pub(crate) struct Wait;

impl CustomCall for Wait {
    fn prepare(&self, _: &CallSite) -> Result<Option<Box<dyn PreparedCall>>> {
        Ok(Some(Box::new(Self)))
    }
}

impl PreparedCall for Wait {
    fn run(
        &self,
        context: &CallContext<'_>,
        _: &[&[u8]],
        _: &mut [&mut [u8]],
        _: &mut [u8],
    ) -> Result<()> {
        loop {
            context.check()?;
        }
    }
}

/// How many actions ended in each way.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    done: u64,
    over_the_limit: u64,
}

impl Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        tallies.fold(Self::default(), |a, b| Self {
            done: a.done + b.done,
            over_the_limit: a.over_the_limit + b.over_the_limit,
        })
    }
}

pub(crate) struct Worker<'a> {
    runtime: &'a Runtime,
    model: &'a RwLock<Model>,
    executors: [Option<Executor<'static>>; 3],
    state: Option<State>,
    draws: (usize, u64),
    tally: Tally,
}

impl<'a> Worker<'a> {
    pub(crate) fn new(runtime: &'a Runtime, model: &'a RwLock<Model>, seed: usize) -> Self {
        let (executors, tally) = Default::default();
        Self { runtime, model, executors, state: None, draws: (seed, 0), tally }
    }

    pub(crate) fn tally(&self) -> Tally {
        self.tally
    }

    pub(crate) fn work_until(&mut self, end: Instant) {
        while Instant::now() < end {
            match self.act() {
                Ok(()) => self.tally.done += 1,
                Err(error) if error.kind() == ErrorKind::OverLimit => {
                    self.tally.over_the_limit += 1;
                }
                Err(error) => panic!("{error}"),
            }
        }
    }

    fn act(&mut self) -> Result<()> {
        let slot = self.below(self.executors.len());
        match self.below(100) {
            0 => *self.model.write().unwrap() = Model::load(self.runtime)?,
            1..20 => self.executors[slot] = Some(self.binder().bind()?),
            20..40 => {
                let binder = self.binder();
                self.executors[slot].iter_mut().zip([binder]).try_for_each(|(e, b)| e.rebind(b))?;
            }
            40..44 => self.swing()?,
            44..46 => self.score()?,
            46..75 => self.executors[slot].iter_mut().try_for_each(serve)?,
            75..80 => self.train()?,
            80..82 => self.cancel()?,
            82 => self.wait()?,
            83..90 => self.fail(),
            _ => self.executors[slot] = None,
        }
        Ok(())
    }

    /// Mostly small shapes, and some that cannot fit.
    fn binder(&mut self) -> Binder<'static> {
        let Model(program, weights) = self.model.read().unwrap().clone();
        let longest = 1 << self.below(14);
        let shape = [1 + self.below(16), 1 + self.below(longest)];
        let backend = if self.below(8) == 0 { Backend::Plain } else { Backend::Fused };
        program.binder().weights(weights).backend(backend).shape("tokens", shape)
    }

    /// Steps a state that lives from one action to the next, with an executor that does not.
    fn swing(&mut self) -> Result<()> {
        let program = self.runtime.load(format!("{LIBRARY}/examples/models/pendulums.mlir"))?;
        let kept = self.state.take().filter(|_| self.below(4) > 0);
        let longest = 1 << self.below(18);
        let count =
            kept.as_ref().map_or(1 + self.below(longest), |it| it.tensors()[0].ty().elements());
        let dt = self.runtime.weights([("dt", self.runtime.tensor([], &[0.01_f64])?)])?;
        let binder = || {
            let binder = program.binder().weights(&dt).cast(true);
            binder.dimension("count", count).replace("state", "state")
        };
        let mut executor = binder().without_buffers().without_arena().bind()?;
        let mut state = kept.map_or_else(|| executor.new_state(), Ok)?;
        let mut energy = self.runtime.zeros(executor.results().port("energy")?.ty().clone())?;
        let mut arena = self.runtime.arena();
        arena.fit(&executor)?;
        state.get_mut::<f32>("speed")?.fill(1.0);
        let loan = executor.lend().state(&mut state).arena(&mut arena);
        loan.result_bytes("energy", energy.bytes_mut()).run()?;
        assert!(energy.as_slice::<f32>()?.iter().all(|energy| (-0.6..1.6).contains(energy)));
        self.state = Some(state);

        executor.rebind(binder())?;
        executor.argument_mut::<f32>("angle")?.fill(1.0);
        executor.rebind_keeping_state(binder().discard("energy"))?;
        assert_eq!(executor.argument::<f32>("angle")?[count - 1], 1.0);
        Ok(())
    }

    /// Goes through a file in batches of 2 rows and then 1, as `run --batch-size` does.
    fn score(&mut self) -> Result<()> {
        let models = format!("{LIBRARY}/examples/models");
        let program = self.runtime.load(format!("{models}/pendulums.mlir"))?;
        let mut files = Matcher::new(&program, false, None)?;
        let data = self.runtime.open_tensors(format!("{models}/pendulums.safetensors"))?;
        files.add_file(Role::Data, data, &|_, key| key == "dt")?;
        files.open_rows()?;
        let mut full = program.binder().dimension("count", 2).bind()?;
        let mut short = program.binder().dimension("count", 1).bind_within(&mut full)?;
        full.argument_mut::<f32>("dt")?.fill(0.0);

        let folder = tempfile::tempdir()?;
        let path = folder.path().join(["angles.npy", "angles.npz"][self.below(2)]);
        let angles = vec![("angles".into(), TensorType::new(DType::F32, [3]))];
        let mut output = PiecewiseFile::create(&path, angles)?;
        for (first, bytes) in [(0, 8), (2, 4)] {
            for argument in 0..2 {
                files.read_rows(
                    argument,
                    first,
                    &mut full.argument_bytes_mut(argument)?[..bytes],
                )?;
            }
            if first == 0 { full.run() } else { short.run_within(&mut full) }?;
            output.append(0, &full.result_bytes("state.angle")?[..bytes])?;
        }
        output.commit()?;
        assert_eq!(self.runtime.open_tensors(path)?.read(0)?.as_slice::<f32>()?, [0.1, 1.0, 3.0]);
        Ok(())
    }

    fn train(&mut self) -> Result<()> {
        let program = self.runtime.load(format!("{LIBRARY}/tests/programs/mean.mlir"))?;
        let builder = program.trainer().param("w", self.runtime.tensor([4], &[0_f32; 4])?);
        let mut trainer = builder.input("x", [4]).rng("key").bind()?;
        trainer.input_mut("x")?.fill(1_f32);
        let first_loss = trainer.step()?;
        for _ in 0..self.below(500) {
            assert!(trainer.step()? < first_loss);
        }
        drop(trainer);
        self.train_and_evaluate()
    }

    /// The demo's digits, in two shards that are streamed.
    fn train_and_evaluate(&mut self) -> Result<()> {
        let path = |name: &str| format!("{LIBRARY}/../plimsoll-cli/assets/{name}");
        let open = |name: &str| self.runtime.open_tensors(path(&format!("{name}.safetensors")));
        let builder = self.runtime.load(path("loss.mlir"))?.trainer().params(open("params")?);
        let builder = builder.data(open("train")?).data(open("train")?).data_budget(0);
        let mut trainer = builder.eval_data(open("test")?).bind()?;
        trainer.step()?;
        assert!(trainer.evaluate()?.is_finite());
        Ok(())
    }

    fn cancel(&mut self) -> Result<()> {
        let program = self.runtime.load(format!("{LIBRARY}/tests/programs/count.mlir"))?;
        let mut endless =
            program.binder().argument(0, self.runtime.tensor([], &[-1_i64])?).bind()?;
        let canceller = endless.canceller();
        let other = thread::spawn(move || canceller.cancel());
        assert_eq!(endless.run().unwrap_err().kind(), ErrorKind::Cancelled);
        other.join().unwrap();
        endless.set_timeout(Some(Duration::from_micros(100)));
        assert_eq!(endless.run().unwrap_err().kind(), ErrorKind::Cancelled);
        Ok(())
    }

    /// A prepared call that waits until it is stopped.
    fn wait(&mut self) -> Result<()> {
        let text = "func.func @main() -> tensor<ui8> {
            %y = stablehlo.custom_call @wait() : () -> tensor<ui8>
            return %y : tensor<ui8>
        }";
        let mut waiting = self.runtime.load_from("wait", text.as_bytes())?.binder().bind()?;
        waiting.set_timeout(Some(Duration::from_micros(100)));
        assert!(waiting.run().unwrap_err().is_timeout());
        Ok(())
    }

    fn fail(&mut self) {
        let cut_short = &ENCODER[..self.below(ENCODER.len() / 2)];
        assert!(self.runtime.load_from("cut short", cut_short).is_err());
        assert!(self.runtime.load_weights(format!("{LIBRARY}/Cargo.toml")).is_err());
        let program = self.model.read().unwrap().0.clone();
        assert!(program.binder().shape("tokens", [0, 4]).bind().is_err());
    }

    fn below(&mut self, end: usize) -> usize {
        self.draws.1 += 1;
        BuildHasherDefault::<DefaultHasher>::new().hash_one(self.draws) as usize % end
    }
}

fn serve(executor: &mut Executor<'_>) -> Result<()> {
    let tokens = executor.argument_mut::<i32>("tokens")?;
    tokens.iter_mut().zip((0..32).cycle()).for_each(|(token, value)| *token = value);
    executor.run()?;
    for row in executor.result::<f32>("embedding")?.chunks(16) {
        assert!((row.iter().map(|x| x * x).sum::<f32>() - 1.0).abs() < 1e-4, "{row:?}");
    }
    Ok(())
}
