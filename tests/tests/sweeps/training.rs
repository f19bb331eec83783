//! The trainer's whole interface, and the ways in which it refuses.

use std::hint::black_box;
use std::path::PathBuf;
use std::time::Duration;

use plimsoll::files::TensorFile;
use plimsoll::optim::{adam, linear_schedule, multi_steps, radam, sgd};
use plimsoll::{Backend, Deadline, Result, Runtime, TrainerBuilder};
use tempfile::TempDir;

use super::{path, sweep};

/// A step that takes a random key, has no names, and gives a result that training has no use for.
const WITH_A_KEY: &str = "{ lambda ; w:f32[] key:u32[2]. let
    g:f32[] = broadcast_in_dim 1.0:f32[]
  in (w, key, g) }";

/// A runtime, and a folder with the files of a regression on ten examples.
struct Bench {
    runtime: Runtime,
    folder: TempDir,
}

impl Bench {
    fn new() -> Self {
        let runtime = Runtime::builder().threads(1).build().unwrap();
        let bench = Self { runtime, folder: TempDir::new().unwrap() };
        bench.save("params.npz", &[("w", &[3], 0.0), ("b", &[], 0.0), ("spare", &[], 0.0)]);
        bench.save("data.safetensors", &[("x", &[10, 3], 1.0), ("y", &[10], 2.0)]);
        bench.save("data.npz", &[("x", &[10, 3], f32::NAN), ("y", &[10], 2.0)]);
        bench.save("numbered.npz", &[("arg0", &[], 0.0), ("arg1", &[3], 0.0)]);
        bench.save("numbered.safetensors", &[("arg2", &[4, 3], 1.0), ("arg3", &[4], 2.0)]);
        bench.save("state.npz", &[("count", &[], 0.0)]);
        bench
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Saves tensors that each repeat one number.
    fn save(&self, name: &str, tensors: &[(&str, &[usize], f32)]) {
        let tensors = tensors.iter().map(|&(key, shape, value)| {
            (key, self.runtime.tensor(shape, &vec![value; shape.iter().product()]).unwrap())
        });
        self.runtime.weights(tensors).unwrap().save(self.path(name)).unwrap();
    }

    fn open(&self, name: &str) -> TensorFile {
        self.runtime.open_tensors(self.path(name)).unwrap()
    }

    fn trainer(&self, program: &str) -> TrainerBuilder {
        self.runtime.load(path("crates/plimsoll").join(program)).unwrap().trainer()
    }

    fn regression(&self, data: &str) -> TrainerBuilder {
        let builder = self.trainer("examples/regression/loss.mlir").batch_size(4).seed(5);
        builder.params(self.open("params.npz")).data(self.open(data))
    }
}

type Use = fn(&Bench) -> Result<()>;

pub(crate) fn training_and_resuming() {
    let uses: [(_, Use); 3] = [
        ("checkpoints", checkpoints),
        ("evaluation", evaluation),
        ("other forms of step", other_forms_of_step),
    ];
    for (name, cycle) in uses {
        sweep(name, Bench::new, |bench| {
            cycle(bench).unwrap();
            assert_eq!(bench.runtime.usage().total(), bench.runtime.idle_bytes());
        });
    }
}

fn checkpoints(bench: &Bench) -> Result<()> {
    let recipe = multi_steps(2).then(radam(linear_schedule(1e-2, 0.0, 20)));
    let builder = || bench.regression("data.safetensors").optimizer(recipe.clone());
    let mut trainer = builder().snapshots(2).deadline(&Deadline::after(Duration::MAX)).bind()?;
    trainer.set_timeout(Some(Duration::from_secs(3600)));
    for _ in 0..5 {
        trainer.step()?;
    }
    assert!(trainer.publish()? && trainer.subscriber().unwrap().latest().is_some());
    assert_eq!((trainer.left_over().len(), trainer.tensors().count()), (1, 3));
    black_box((trainer.learning_rate(), trainer.bound_bytes()));
    trainer.save(bench.path("trained.npz"))?;
    trainer.save_checkpoint(bench.path("checkpoint"))?;

    let mut resumed = builder().data_budget(0).resume(bench.open("checkpoint")).bind()?;
    assert_eq!((resumed.step()?, resumed.progress().steps), (trainer.step()?, 6));
    assert_eq!(resumed.param::<f32>("w")?, trainer.param::<f32>("w")?);
    Ok(())
}

/// With shards, metrics and narrow parameters.
fn evaluation(bench: &Bench) -> Result<()> {
    let data = || bench.open("data.safetensors");
    let with_metrics =
        bench.runtime.load(path("crates/plimsoll/examples/regression/metrics.mlir"))?;
    let builder = with_metrics.trainer().params(bench.open("params.npz")).batch_size(4).fit(false);
    let builder = builder.data(data()).data(data()).eval_data(data()).memory_budget(1 << 20);
    let mut trainer = builder
        .eval_program(&with_metrics)
        .eval_weights(bench.runtime.weights::<&str>([])?)
        .bind()?;
    trainer.step()?;
    assert!(trainer.save_if_best(bench.path("best.npz"))?);
    assert_eq!((trainer.metrics().len(), trainer.eval_metrics().len()), (2, 2));

    let narrow = || {
        let builder = bench.trainer("examples/regression/narrow.mlir").batch_size(4).cast(true);
        builder.params(bench.open("params.npz")).data(data()).eval_data(data())
    };
    let mut trainer = narrow().bind()?;
    trainer.step()?;
    trainer.save_checkpoint(bench.path("narrow"))?;
    assert_eq!(narrow().resume(bench.open("narrow")).bind()?.evaluate()?, trainer.evaluate()?);
    Ok(())
}

fn other_forms_of_step(bench: &Bench) -> Result<()> {
    let zero = || bench.runtime.tensor([], &[0_f32]);
    let unnamed = bench.trainer("examples/regression/loss.jaxpr").shuffle(false).cast(true);
    let unnamed =
        unnamed.params(bench.open("numbered.npz")).data(bench.open("numbered.safetensors"));
    unnamed.backend(Backend::Plain).bind()?.step()?;

    let frozen = bench.trainer("examples/regression/loss.mlir").batch_size(4);
    let frozen = frozen.weights(bench.runtime.weights([("b", zero()?)])?);
    let frozen = frozen.param("w", bench.runtime.tensor([3], &[0_f32; 3])?);
    let mut frozen = frozen.data(bench.open("data.safetensors")).bind()?;
    frozen.step()?;
    frozen.save_checkpoint(bench.path("frozen"))?;

    let stateful = bench.trainer("tests/programs/endless-step.mlir").input("x", [1]);
    let mut stateful = stateful.param("w", zero()?).state(bench.open("state.npz")).bind()?;
    stateful.input_mut::<f32>("x")?[0] = 1.0;
    stateful.step()?;
    stateful.canceller().cancel();
    stateful.step().unwrap_err();

    let random = bench.runtime.load_from("random", WITH_A_KEY.as_bytes())?.trainer();
    random.param("arg0", zero()?).rng("arg1").optimizer(sgd(0.1)).bind()?.step().map(drop)
}

pub(crate) fn refusals() {
    sweep("refusals to train", Bench::new, |bench| {
        let good = || bench.regression("data.safetensors");
        good().bind().unwrap().save_checkpoint(bench.path("checkpoint")).unwrap();
        let mut damaged = std::fs::read(bench.path("checkpoint")).unwrap();
        *damaged.last_mut().unwrap() ^= 1;
        let mut unreadable = damaged.clone();
        let version = br#""version":""#;
        let at = unreadable.windows(version.len()).position(|bytes| bytes == version).unwrap();
        unreadable[at + version.len()] = b'x';
        let with_params = |program| bench.trainer(program).params(bench.open("params.npz"));
        let data = || bench.open("data.safetensors");
        let builders = [
            with_params("examples/regression/loss.mlir"),
            with_params("examples/regression/predict.mlir").data(data()).batch_size(4),
            good().batch_size(11),
            good().rng("x"),
            good().memory_budget(1000),
            good().eval_data(bench.open("state.npz")),
            good().optimizer(radam(0.1).b1(1.0)),
            good().resume(bench.open("params.npz")),
            good().resume(bench.open("checkpoint")).seed(6),
            good().resume(bench.open("checkpoint")).optimizer(adam(0.1)),
            good().resume(bench.runtime.open_tensors_from("damaged", damaged).unwrap()),
            good().resume(bench.runtime.open_tensors_from("unreadable", unreadable).unwrap()),
        ];
        builders.into_iter().for_each(|builder| drop(builder.bind().unwrap_err()));

        let mut trainer =
            bench.regression("data.npz").data_budget(0).skip_non_finite(1).bind().unwrap();
        assert!(trainer.step().unwrap().is_nan());
        trainer.step().unwrap_err();
        good().optimizer(sgd(3e38)).bind().unwrap().step().unwrap_err();
    });
}
