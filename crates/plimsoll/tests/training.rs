//! The trainer, on a linear regression whose steps can be worked out by hand.

use std::path::PathBuf;

use plimsoll::optim::{adam, linear_schedule, multi_steps, radam, sgd};
use plimsoll::{
    DType, Error, ErrorKind, Progress, Runtime, TensorType, Trainer, TrainerBuilder, files,
};
use tempfile::TempDir;

const MODELS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/regression");
const EXAMPLES: usize = 10;

struct Bench {
    runtime: Runtime,
    folder: TempDir,
}

impl Bench {
    /// Example `n` has the features `[n, 1, 0]` and the target `n`. The parameters are zero.
    fn new() -> Self {
        let runtime = Runtime::builder().threads(1).build().unwrap();
        let this = Self { runtime, folder: TempDir::new().unwrap() };
        this.save_data(&(0..EXAMPLES).map(|n| n as f32).collect::<Vec<_>>());
        this.save("params.npz", &[("w", &[3], &[0.0; 3]), ("b", &[], &[0.0])]);
        this
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn save(&self, name: &str, tensors: &[(&str, &[usize], &[f32])]) {
        let types: Vec<_> =
            tensors.iter().map(|(_, shape, _)| TensorType::new(DType::F32, shape)).collect();
        let named =
            tensors.iter().zip(&types).map(|(&(key, _, x), ty)| (key, ty, bytemuck::cast_slice(x)));
        files::save(self.path(name), &named.collect::<Vec<_>>(), &[]).unwrap();
    }

    fn save_data(&self, y: &[f32]) {
        let x: Vec<_> = (0..y.len()).flat_map(|n| [n as f32, 1.0, 0.0]).collect();
        self.save("data.safetensors", &[("x", &[y.len(), 3], &x), ("y", &[y.len()], y)]);
    }

    fn open(&self, name: &str) -> files::TensorFile {
        self.runtime.open_tensors(self.path(name)).unwrap()
    }

    fn bare(&self, program: &str) -> TrainerBuilder {
        self.runtime.load(format!("{MODELS}/{program}")).unwrap().trainer()
    }

    fn builder(&self, program: &str) -> TrainerBuilder {
        let builder = self.bare(program).batch_size(4);
        builder.params(self.open("params.npz")).data(self.open("data.safetensors"))
    }
}

fn losses(trainer: &mut Trainer, steps: usize) -> Vec<f64> {
    (0..steps).map(|_| trainer.step().unwrap()).collect()
}

fn bits(trainer: &Trainer) -> Vec<Vec<u8>> {
    trainer.tensors().map(|(_, _, bytes)| bytes.to_vec()).collect()
}

#[track_caller]
fn assert_says(error: Error, part: &str) {
    assert!(error.to_string().contains(part), "no `{part}` in: {error}");
}

#[test]
fn a_step_descends_the_gradient_whatever_the_form_of_the_program() {
    let bench = Bench::new();
    let step = |builder: TrainerBuilder, [w, b]: [&str; 2]| {
        let mut trainer = builder.shuffle(false).optimizer(sgd(0.5)).bind().unwrap();
        assert_eq!(trainer.step().unwrap(), 3.5);
        assert_eq!(trainer.param::<f32>(w).unwrap(), [3.5, 1.5, 0.0]);
        assert_eq!(trainer.param::<f32>(b).unwrap(), [1.5]);
        trainer
    };
    step(bench.builder("loss.mlir"), ["w", "b"]);

    bench.save("params.npz", &[("a", &[], &[7.0]), ("w", &[3], &[0.0; 3]), ("b", &[], &[0.0])]);
    let trainer = step(bench.builder("unused.mlir"), ["w", "b"]);
    let kept = trainer.tensors().find(|&(key, ..)| key == "a").unwrap();
    assert_eq!((kept.2, trainer.left_over().len()), (&7_f32.to_ne_bytes()[..], 1));

    let x = [0., 1., 0., 1., 1., 0., 2., 1., 0., 3., 1., 0.];
    bench.save("params.npz", &[("arg1", &[3], &[0.0; 3]), ("arg0", &[], &[0.0])]);
    bench.save("data.safetensors", &[("arg2", &[4, 3], &x), ("arg3", &[4], &[0., 1., 2., 3.])]);
    step(bench.builder("loss.jaxpr"), ["arg1", "arg0"]);
}

#[test]
fn a_frozen_parameter_is_neither_trained_nor_saved() {
    let bench = Bench::new();
    bench.save("params.npz", &[("w", &[3], &[0.0; 3])]);
    let b = bench.runtime.weights([("b", bench.runtime.tensor([], &[1.5_f32]).unwrap())]).unwrap();
    let builder = bench.builder("loss.mlir").weights(b).shuffle(false).optimizer(sgd(0.5));
    let mut trainer = builder.bind().unwrap();
    assert_eq!(trainer.step().unwrap(), 1.25);
    assert_eq!(trainer.param::<f32>("w").unwrap(), [1.25, 0.0, 0.0]);
    assert_eq!(trainer.tensors().count(), 1);
}

#[test]
fn without_names_a_frozen_leafs_gradient_goes_to_no_other() {
    let bench = Bench::new();
    // The gradients of `a` and `b` are 1 and 2 throughout.
    let builder = |b_len: usize, [trained, frozen]: [(&str, usize); 2], is_embedded: bool| {
        let text = format!(
            "{{ lambda ; a:f32[3] b:f32[{b_len}] x:f32[]. let
                c:f32[3] = broadcast_in_dim 1.0:f32[]
                d:f32[{b_len}] = broadcast_in_dim 2.0:f32[]
              in (x, c, d) }}"
        );
        let zeros = |len| bench.runtime.tensor([len], &vec![0_f32; len]).unwrap();
        let program = bench.runtime.load_from("loss", text.as_bytes()).unwrap();
        let weights = bench.runtime.weights([(frozen.0, zeros(frozen.1))]).unwrap();
        let builder = match is_embedded {
            true => program.compaction().weights(weights).finish().unwrap().program.trainer(),
            false => program.trainer().weights(weights),
        };
        builder.param(trained.0, zeros(trained.1)).input("arg2", []).optimizer(sgd(1.0))
    };
    let trained = |builder: TrainerBuilder, key| {
        let mut trainer = builder.bind().unwrap();
        trainer.input_mut::<f32>("arg2").unwrap();
        trainer.step().unwrap();
        trainer.param::<f32>(key).unwrap().to_vec()
    };
    for is_embedded in [false, true] {
        let ambiguous = builder(3, [("arg0", 3), ("arg1", 3)], is_embedded);
        assert_says(ambiguous.bind().unwrap_err(), "may have a gradient too");
        assert_eq!(trained(builder(5, [("arg0", 3), ("arg1", 5)], is_embedded), "arg0"), [-1.0; 3]);
        assert_eq!(trained(builder(3, [("arg1", 3), ("arg0", 3)], is_embedded), "arg1"), [-2.0; 3]);
    }
}

#[test]
fn weights_that_freeze_nothing_are_left_over() {
    let bench = Bench::new();
    let spare = bench.runtime.weights([("spare", bench.runtime.tensor([], &[0_f32]).unwrap())]);
    let trainer = bench.builder("loss.mlir").weights(spare.unwrap()).bind().unwrap();
    assert!(trainer.left_over().eq(["`spare` in the weights"]));
}

#[test]
fn damaged_data_in_an_archive_is_refused_even_if_it_is_streamed() {
    let bench = Bench::new();
    bench.save("data.npz", &[("x", &[4, 3], &[0.0; 12]), ("y", &[4], &[0.0, 0.0, 0.0, 23.0])]);
    let mut bytes = std::fs::read(bench.path("data.npz")).unwrap();
    let at = bytes.windows(4).position(|element| element == 23_f32.to_le_bytes()).unwrap();
    bytes[at] ^= 1;
    let data = bench.runtime.open_tensors_from("data.npz", bytes).unwrap();
    let builder = bench.bare("loss.mlir").batch_size(4).params(bench.open("params.npz"));
    assert_says(builder.data(data).data_budget(0).bind().unwrap_err(), "`y`: damaged");
}

/// With a rate of zero the loss is the mean square of a batch's targets, which shows its examples.
#[test]
fn passes_are_whole_batches_in_file_order_or_shuffled_anew() {
    let bench = Bench::new();
    let builder = || bench.builder("loss.mlir").optimizer(sgd(0.0));
    assert_eq!(losses(&mut builder().shuffle(false).bind().unwrap(), 3), [3.5, 31.5, 3.5]);

    let shuffled =
        |seed| losses(&mut builder().batch_size(1).seed(seed).bind().unwrap(), 2 * EXAMPLES);
    let seen = shuffled(1);
    assert!(seen == shuffled(1) && seen != shuffled(2) && seen[..EXAMPLES] != seen[EXAMPLES..]);
    for pass in seen.chunks(EXAMPLES) {
        assert!((0..EXAMPLES).all(|n| pass.contains(&((n * n) as f64))), "{pass:?}");
    }
}

#[test]
fn streamed_data_gives_the_same_bits_in_less_memory() {
    let bench = Bench::new();
    bench.save_data(&(0..5000).map(|n| (n % 7) as f32).collect::<Vec<_>>());
    for shuffle in [false, true] {
        let [held, streamed] = [usize::MAX, 0].map(|budget| {
            let builder = bench.builder("loss.mlir").shuffle(shuffle).optimizer(adam(1e-3));
            let mut trainer = builder.data_budget(budget).bind().unwrap();
            (losses(&mut trainer, 1300), bits(&trainer), trainer.bound_bytes())
        });
        assert!(held.0 == streamed.0 && held.1 == streamed.1);
        assert!(held.2 - streamed.2 > 75_000, "{} and {}", held.2, streamed.2);
    }
}

#[test]
fn resuming_at_any_step_gives_the_bits_of_an_unbroken_run() {
    let bench = Bench::new();
    let recipe = multi_steps(2).then(radam(linear_schedule(1e-3, 0.0, 9)));
    let builder = || bench.builder("loss.mlir").seed(5).optimizer(recipe.clone());
    let (mut unbroken, mut broken) = (builder().bind().unwrap(), builder().bind().unwrap());
    for _ in 0..16 {
        broken.save_checkpoint(bench.path("run.ckpt")).unwrap();
        broken = builder().resume(bench.open("run.ckpt")).bind().unwrap();
        assert_eq!(broken.step(), unbroken.step());
        assert_eq!((bits(&broken), broken.progress()), (bits(&unbroken), unbroken.progress()));
    }
}

/// The run that wrote `tests/checkpoints`, after 13 steps: halfway through a pass and through an
/// update, with RAdam rectifying. Neither the run nor those files may change.
fn archived_run(bench: &Bench) -> TrainerBuilder {
    bench.builder("loss.mlir").seed(5).optimizer(archived_recipe())
}

fn archived_recipe() -> plimsoll::optim::Chain {
    multi_steps(2).then(radam(linear_schedule(1e-2, 0.0, 20)))
}

const ARCHIVED: [(&str, &[u8]); 2] = [
    ("1", include_bytes!("checkpoints/format-1.safetensors")),
    ("2", include_bytes!("checkpoints/format-2.safetensors")),
];

#[test]
fn a_checkpoint_of_each_format_is_read_whole_and_resumed_as_it_was_committed() {
    ARCHIVED.into_iter().for_each(|(version, bytes)| resume_archived(version, bytes));
}

fn resume_archived(version: &str, bytes: &'static [u8]) {
    let bench = Bench::new();
    let mut file = bench.runtime.open_tensors_from("archived", bytes).unwrap();
    assert_eq!(file.metadata("version"), Some(version));
    let tensors: Vec<_> = (0..file.entries().len()).map(|at| file.read(at).unwrap()).collect();
    assert_eq!(tensors.len(), 9);
    let stored = ["b", "w"].map(|key| tensors[file.find(key).unwrap()].bytes().to_vec());

    let mut resumed = archived_run(&bench).resume(file).bind().unwrap();
    assert_eq!((resumed.progress().steps, bits(&resumed)), (13, stored.into()));

    // The file's last bits are those of another build.
    let unbroken = losses(&mut archived_run(&bench).bind().unwrap(), 33);
    let Progress { first_loss, last_loss, .. } = resumed.progress();
    let found = first_loss.into_iter().chain(last_loss).chain(losses(&mut resumed, 20));
    let (found, expected): (Vec<_>, _) =
        (found.collect(), [&unbroken[..1], &unbroken[12..]].concat());
    let is_close = |(a, b): (&f64, &f64)| (a - b).abs() <= 1e-4 * b;
    assert!(
        found.len() == 22 && found.iter().zip(&expected).all(is_close),
        "{found:?}\n{expected:?}"
    );
}

#[test]
fn no_flipped_bit_of_a_checkpoint_is_resumed() {
    let (bench, good) = (Bench::new(), ARCHIVED[1].1);
    let program = bench.runtime.load(format!("{MODELS}/loss.mlir")).unwrap();
    let resume = |bytes: Vec<u8>| {
        let file = bench.runtime.open_tensors_from("flipped", bytes)?;
        let builder = program.trainer().batch_size(4).seed(5).optimizer(archived_recipe());
        let builder = builder.params(bench.open("params.npz"));
        builder.data(bench.open("data.safetensors")).resume(file).bind()
    };
    resume(good.to_vec()).unwrap();
    for bit in 0..8 * good.len() {
        let mut bytes = good.to_vec();
        bytes[bit / 8] ^= 1 << (bit % 8);
        assert!(resume(bytes).is_err(), "bit {} of byte {}", bit % 8, bit / 8);
    }
}

#[test]
fn format_1_is_still_checked_as_far_as_it_can_be() {
    let (bench, good) = (Bench::new(), ARCHIVED[0].1);
    let refusal = |builder: TrainerBuilder, from: &[u8], to: &[u8]| {
        let at = good.windows(from.len()).rposition(|bytes| bytes == from).unwrap();
        let bytes = [&good[..at], to, &good[at + to.len()..]].concat();
        builder.resume(bench.runtime.open_tensors_from("old", bytes).unwrap()).bind().unwrap_err()
    };
    let run = || archived_run(&bench);
    assert_says(refusal(run(), br#""13""#, br#""12""#), "position in the data disagree");
    assert_says(refusal(run(), br#""13""#, br#""1x""#), "no valid `step`");
    assert_says(refusal(run(), &good[good.len() - 4..], b"1234"), "do not match its checksum");
    assert_says(refusal(run().seed(6), b"{", b"{"), "another order of data");
    assert_says(refusal(run().optimizer(sgd(0.1)), b"{", b"{"), "another optimizer");
}

#[test]
fn a_model_is_its_program_and_its_frozen_weights_however_it_was_saved() {
    let bench = Bench::new();
    bench.save("params.npz", &[("w", &[3], &[0.0; 3])]);
    let text = std::fs::read_to_string(format!("{MODELS}/loss.mlir")).unwrap();
    let builder = |text: &str, b: f32, is_embedded: bool| {
        let program = bench.runtime.load_from("loss", text.as_bytes()).unwrap();
        let b = bench.runtime.weights([("b", bench.runtime.tensor([], &[b]).unwrap())]).unwrap();
        let builder = match is_embedded {
            true => program.compaction().weights(b).finish().unwrap().program.trainer(),
            false => program.trainer().weights(b),
        };
        builder.batch_size(4).params(bench.open("params.npz")).data(bench.open("data.safetensors"))
    };
    builder(&text, 1.0, false).bind().unwrap().save_checkpoint(bench.path("good")).unwrap();
    let resume = |builder: TrainerBuilder| builder.resume(bench.open("good")).bind();

    let saved_again = format!("\u{feff}\n\n{}", text.replace("%cst", "%k").replace('\n', "\r\n"));
    let changed = text.replace("dense<2.000000e+00>", "dense<3.000000e+00>");
    for is_embedded in [false, true] {
        resume(builder(&saved_again, 1.0, is_embedded)).unwrap();
        assert_says(resume(builder(&text, 2.0, is_embedded)).unwrap_err(), "another model");
        assert_says(resume(builder(&changed, 1.0, is_embedded)).unwrap_err(), "another model");
    }
}

#[test]
fn a_checkpoint_of_another_run_is_refused_with_the_reason() {
    let bench = Bench::new();
    let builder = || bench.builder("loss.mlir");
    builder().bind().unwrap().save_checkpoint(bench.path("good")).unwrap();
    let refusal =
        |builder: TrainerBuilder, name| builder.resume(bench.open(name)).bind().unwrap_err();
    assert_says(
        refusal(builder().optimizer(adam(1e-3)), "good"),
        "another optimizer: (scale_by_radam,",
    );
    assert_says(refusal(builder().seed(1), "good"), "shuffled by seed 0), and this run has");
    assert_says(refusal(builder().batch_size(5), "good"), "another order of data");
    assert_says(refusal(bench.builder("unused.mlir"), "good"), "another model: the program");
    assert_says(refusal(builder(), "params.npz"), "it is not a plimsoll checkpoint");

    let good = std::fs::read(bench.path("good")).unwrap();
    let edited = |from: &str, to: &str| {
        let at = good.windows(from.len()).position(|bytes| bytes == from.as_bytes()).unwrap();
        std::fs::write(
            bench.path("bad"),
            [&good[..at], to.as_bytes(), &good[at + to.len()..]].concat(),
        )
        .unwrap();
        refusal(builder(), "bad")
    };
    assert_says(edited(r#""version":"2""#, r#""version":"3""#), "version 3, which is newer");
    assert_says(edited(r#""step":"0""#, r#""step":"8""#), "metadata does not match its checksum");
    assert_says(edited(r#""version":"2""#, r#""version":"1""#), "metadata does not match");
    assert_says(edited(r#""w":"#, r#""v":"#), "another model: it has no `w`");
    assert_says(edited("\0".repeat(20).as_str(), "1"), "do not match its checksum");
}

#[test]
fn a_step_that_is_not_finite_changes_nothing_unless_it_may_be_skipped() {
    let bench = Bench::new();
    bench.save_data(&[1.0, f32::NAN, 1.0, f32::INFINITY, f32::NAN]);
    let builder = || bench.builder("loss.mlir").batch_size(1).shuffle(false);
    let mut trainer = builder().bind().unwrap();
    trainer.step().unwrap();
    let before = (bits(&trainer), trainer.progress());
    assert_says(trainer.step().unwrap_err(), "step 2: the loss is NaN");
    assert_eq!((bits(&trainer), trainer.progress()), before);

    let mut trainer = builder().skip_non_finite(1).bind().unwrap();
    let finite: Vec<_> = losses(&mut trainer, 4).into_iter().map(f64::is_finite).collect();
    assert_eq!((finite, trainer.progress().skipped), (vec![true, false, true, false], 2));
    assert_says(trainer.step().unwrap_err(), "step 5");

    let mut trainer = builder().optimizer(sgd(3e38)).bind().unwrap();
    assert_says(trainer.step().unwrap_err(), "the update is not finite");
    assert_eq!(trainer.param::<f32>("b").unwrap(), [0.0]);

    bench.save("data.safetensors", &[("x", &[1, 3], &[3e38; 3]), ("y", &[1], &[1.0])]);
    assert_says(builder().bind().unwrap().step().unwrap_err(), "the gradient of `w` is not finite");
}

#[test]
fn mistakes_are_named_before_the_first_step() {
    let bench = Bench::new();
    let refused = |builder: TrainerBuilder, part| assert_says(builder.bind().unwrap_err(), part);
    let params = |program| bench.bare(program).params(bench.open("params.npz"));
    let builder = || bench.builder("loss.mlir");
    refused(params("loss.mlir"), "missing a tensor for `x` (f32[?,3]), `y`");
    refused(
        params("loss.mlir").data(bench.open("data.safetensors")),
        "`x` is f32[?,3], and needs a batch size",
    );
    refused(builder().batch_size(11), "has 10 examples, too few for one batch of 11");
    refused(builder().batch_size(0), "no batch of 0");
    refused(bench.builder("unused.mlir").batch_size(2), "`x` is f32[4,3], which is no batch of 2");
    refused(builder().rng("x"), "argument `x` is given twice");
    refused(builder().optimizer(radam(0.1).b1(1.0)), "`b1`");
    refused(bench.builder("predict.mlir"), "and no loss");

    let split = |name, tensors: &[_]| {
        bench.save("params.npz", &[("w", &[3], &[0.0; 3])]);
        bench.save(name, tensors);
        params("loss.mlir").batch_size(1).input("x", [1, 3]).input("y", [1])
    };
    let b = [("b", &[][..], &[0.0][..])];
    refused(
        split("b.npz", &b).state(bench.open("b.npz")),
        "no auxiliary result replaces `params['b']`",
    );
    refused(split("b.npz", &b).data(bench.open("b.npz")), "data has the example as axis 0");
    refused(split("b.npz", &b).rng("b"), "a raw key is u32[2]");

    bench.save("params.npz", &[("w", &[3], &[0.0; 3]), ("b", &[], &[0.0])]);
    bench.save("data.safetensors", &[("x", &[5, 3], &[0.0; 15]), ("y", &[4], &[0.0; 4])]);
    refused(builder(), "has 4 examples, but `x`");
}

#[test]
fn the_bound_is_what_the_runtime_holds_and_all_is_returned() {
    // Enough that the trainer holds more than loading its program takes.
    const SNAPSHOTS: usize = 300;
    let bench = Bench::new();
    let trainer = bench.builder("loss.mlir").snapshots(SNAPSHOTS).data_budget(0).bind().unwrap();
    let (idle, held) = (bench.runtime.idle_bytes(), bench.runtime.usage().total());
    assert!(held - idle <= trainer.bound_bytes(), "{held} held, {} stated", trainer.bound_bytes());
    drop(trainer);
    assert_eq!(bench.runtime.usage().total(), idle);

    let runtime = Runtime::builder().threads(1).memory_limit(held - 1).build().unwrap();
    let bench = Bench { runtime, ..bench };
    let refused = bench.builder("loss.mlir").snapshots(SNAPSHOTS).data_budget(0).bind();
    assert_eq!(refused.unwrap_err().kind(), ErrorKind::OverLimit);
}

#[test]
fn evaluation_gives_the_mean_over_whole_batches_and_changes_no_bit() {
    let bench = Bench::new();
    let builder = || bench.builder("metrics.mlir").optimizer(sgd(0.01));
    let (mut plain, mut evaluated) = (
        builder().bind().unwrap(),
        builder().eval_data(bench.open("data.safetensors")).bind().unwrap(),
    );
    // The parameters are zero, so the errors of the first eight examples are 0, -1, …, -7.
    assert_eq!(evaluated.evaluate().unwrap(), 17.5);
    assert_eq!(Vec::from_iter(evaluated.eval_metrics()), [("bias", -3.5), ("low", 3.5)]);
    for _ in 0..5 {
        assert_eq!(plain.step().unwrap(), evaluated.step().unwrap());
        evaluated.evaluate().unwrap();
    }
    assert!(plain.metrics().eq(evaluated.metrics()) && plain.metrics().len() == 2);
    assert_eq!(bits(&plain), bits(&evaluated));
    assert_says(plain.evaluate().unwrap_err(), "no data to evaluate on");

    let (w, b) = (evaluated.param::<f32>("w").unwrap(), evaluated.param::<f32>("b").unwrap()[0]);
    let expected =
        (0..8_u8).map(f32::from).map(|n| (n * w[0] + w[1] + b - n).powi(2)).sum::<f32>() / 8.0;
    let loss = evaluated.evaluate().unwrap();
    assert!((loss - f64::from(expected)).abs() < 1e-6, "{loss}, not {expected}");
    evaluated.canceller().cancel();
    assert_eq!(evaluated.evaluate().unwrap_err().kind(), ErrorKind::Cancelled);
    assert_eq!(evaluated.evaluate().unwrap(), loss);

    drop(plain);
    let held = bench.runtime.usage().total() - bench.runtime.idle_bytes();
    assert!(held <= evaluated.bound_bytes(), "{held} held, {} stated", evaluated.bound_bytes());
}

#[test]
fn live_examples_give_way_to_held_out_ones_and_mistakes_are_named() {
    let bench = Bench::new();
    let live = || {
        bench.bare("loss.mlir").params(bench.open("params.npz")).input("x", [1, 3]).input("y", [1])
    };
    let held_out = || bench.open("data.safetensors");
    assert_eq!(
        live().batch_size(99).eval_data(held_out()).bind().unwrap().evaluate().unwrap(),
        28.5
    );

    bench.save("x.npz", &[("x", &[2, 3], &[0.0; 6])]);
    let mut trainer = live().batch_size(1).eval_data(bench.open("x.npz")).bind().unwrap();
    trainer.input_mut::<f32>("y").unwrap()[0] = 3.0;
    assert_eq!(trainer.evaluate().unwrap(), 9.0);

    let refused = |builder: TrainerBuilder, part| assert_says(builder.bind().unwrap_err(), part);
    let predict = bench.runtime.load(format!("{MODELS}/predict.mlir")).unwrap();
    refused(
        live().eval_data(held_out()),
        "for evaluation: `x` is f32[?,3], and needs a batch size",
    );
    refused(live().eval_program(&predict), "need data to evaluate on");
    refused(bench.builder("loss.mlir").eval_data(bench.open("x.npz")), "missing a tensor for `y`");
    refused(bench.builder("loss.mlir").eval_data(held_out()).eval_program(&predict), "and no loss");
}

#[test]
fn the_best_parameters_are_kept_across_a_checkpoint() {
    let bench = Bench::new();
    let builder = |rate| {
        bench.builder("loss.mlir").optimizer(sgd(rate)).eval_data(bench.open("data.safetensors"))
    };
    let (mut trainer, best) = (builder(0.01).bind().unwrap(), bench.path("best.npz"));
    assert!(trainer.save_if_best(&best).unwrap() && !trainer.save_if_best(&best).unwrap());
    trainer.step().unwrap();
    assert!(trainer.save_if_best(&best).unwrap());
    trainer.save_checkpoint(bench.path("checkpoint")).unwrap();

    // This rate makes the loss grow.
    let mut resumed = builder(1.0).resume(bench.open("checkpoint")).bind().unwrap();
    assert_eq!((resumed.progress(), resumed.progress().best_step), (trainer.progress(), Some(1)));
    resumed.step().unwrap();
    assert!(!resumed.save_if_best(&best).unwrap());
    assert!(resumed.save_if_best(bench.path("new.npz")).unwrap());
}

#[test]
fn shards_train_as_one_file_does_whether_held_or_streamed() {
    let bench = Bench::new();
    let cuts =
        [("a.npz", 0..3), ("b.safetensors", 3..3), ("c.safetensors", 3..4), ("d.npz", 4..EXAMPLES)];
    for (name, rows) in cuts.clone() {
        let y = Vec::from_iter(rows.map(|n| n as f32));
        let x = Vec::from_iter(y.iter().flat_map(|&n| [n, 1.0, 0.0]));
        bench.save(name, &[("y", &[y.len()], &y), ("x", &[y.len(), 3], &x)]);
    }
    let sharded = || {
        let builder = bench.bare("loss.mlir").batch_size(4).params(bench.open("params.npz"));
        cuts.iter().fold(builder, |builder, (name, _)| {
            builder.data(bench.open(name)).eval_data(bench.open(name))
        })
    };
    for (shuffle, budget) in [(true, 0), (true, 1000), (false, 0), (false, 1000)] {
        let mut whole = bench.builder("loss.mlir").shuffle(shuffle).bind().unwrap();
        let mut parts = sharded().shuffle(shuffle).data_budget(budget).bind().unwrap();
        assert_eq!(parts.evaluate().unwrap(), 17.5);
        assert_eq!(losses(&mut parts, 7), losses(&mut whole, 7));
    }
    bench.save("wide.npz", &[("x", &[1, 4], &[0.0; 4]), ("y", &[1], &[0.0])]);
    assert_says(
        sharded().data(bench.open("wide.npz")).bind().unwrap_err(),
        "shards may differ only in axis 0",
    );
}

#[test]
fn narrow_parameters_move_by_updates_that_their_type_would_round_away() {
    use plimsoll::{bf16, f16};
    let bench = Bench::new();
    let builder = || {
        let w = bench.runtime.tensor([3], &[bf16::ONE; 3]).unwrap();
        let b = bench.runtime.tensor([], &[f16::ONE]).unwrap();
        let builder = bench.bare("narrow.mlir").param("w", w).param("b", b).batch_size(4);
        builder
            .data(bench.open("data.safetensors"))
            .optimizer(plimsoll::optim::lion(1e-4).weight_decay(0.0))
    };
    // Every prediction is too high, so each step takes 1e-4 away. The gap below 1 is 4e-3 in bf16.
    let mut trainer = builder().bind().unwrap();
    losses(&mut trainer, 7);
    assert_eq!(trainer.param::<bf16>("w").unwrap()[1], bf16::ONE);
    trainer.save_checkpoint(bench.path("checkpoint")).unwrap();
    let mut resumed = builder().resume(bench.open("checkpoint")).bind().unwrap();
    assert_eq!(losses(&mut trainer, 493), losses(&mut resumed, 493));
    assert_eq!(trainer.param::<bf16>("w").unwrap()[1], bf16::from_f32(0.95));
    assert_eq!(trainer.param::<f16>("b").unwrap()[0], f16::from_f32(0.95));
}
