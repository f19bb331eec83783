//! `plimsoll demo`.

use std::fs;
use std::io::Write;
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

use clap::Args;
use plimsoll::files::AtomicFile;
use plimsoll::{Error, Result, Runtime, Trainer, optim};

use crate::meter::HeapMeter;
use crate::options::Common;
use crate::report::Report;
use crate::training::TrainingLoop;

/// A file that is built in: its name and its bytes.
type Asset = (&'static str, &'static [u8]);

macro_rules! asset {
    ($name:literal) => {
        ($name, include_bytes!(concat!("../../assets/", $name)))
    };
}

const LOSS: Asset = asset!("loss.mlir");
const PREDICT: Asset = asset!("predict.mlir");
const PARAMS: Asset = asset!("params.safetensors");
const TRAIN: Asset = asset!("train.safetensors");
const TEST: Asset = asset!("test.safetensors");
const EXPORTED: [Asset; 7] =
    [LOSS, PREDICT, PARAMS, TRAIN, TEST, asset!("make.py"), asset!("README.md")];

const LEARNING_RATE: f64 = 0.01;

/// Train a built-in digit classifier, and show its memory
#[derive(Debug, Args)]
pub(crate) struct Demo {
    /// Also write the demo's program, parameters and data to this folder
    #[arg(long, value_name = "DIR")]
    export: Option<PathBuf>,

    /// How long to train
    #[arg(long, value_name = "N", default_value = "5000")]
    steps: NonZeroU64,
}

impl Demo {
    pub(crate) fn execute(&self, common: &Common) -> Result<Report> {
        self.export.as_deref().map_or(Ok(()), export)?;
        let heap = HeapMeter::new();
        let runtime = common.runtime()?;
        let builder = runtime.load_from(LOSS.0, LOSS.1)?.trainer();
        let mut trainer = builder
            .params(runtime.open_tensors_from(PARAMS.0, PARAMS.1)?)
            .data(runtime.open_tensors_from(TRAIN.0, TRAIN.1)?)
            .optimizer(optim::radam(LEARNING_RATE))
            .bind()?;
        let training = TrainingLoop { steps: self.steps.get(), ..TrainingLoop::default() };
        let mut report = training.run(&mut trainer, &runtime, heap, common)?;

        let (right, all) = score(&runtime, trainer)?;
        let accuracy = right as f64 / all as f64;
        report
            .table("Handwritten digits (UCI; Alpaydin and Kaynak; CC BY 4.0)")
            .field("accuracy", accuracy);
        report.row(&[
            &"accuracy",
            &format!("{accuracy:.3}: {right} of {all} that it did not train on"),
        ]);
        self.suggest(&mut report);
        Ok(report)
    }

    fn suggest(&self, report: &mut Report) {
        report.table("Try next");
        let Some(folder) = &self.export else {
            report
                .row(&[&"plimsoll demo --steps 1000000", &"the same memory, however long it runs"]);
            report.row(&[
                &"plimsoll demo --export digits",
                &"its files, as a start for your own model",
            ]);
            return;
        };
        report.row(&[&format!("cd {}", folder.display())]);
        report.row(&[
            &"plimsoll train loss.mlir --params params.safetensors --data train.safetensors \\",
        ]);
        report.row(&[
            &"    --output trained.safetensors --steps 5000 --learning-rate 0.01 --plot loss.svg",
        ]);
        report.row(&[
            &"plimsoll run predict.mlir --weights trained.safetensors --inputs test.safetensors",
        ]);
    }
}

/// How many of the held-out digits the trained model gets right, and how many there are.
fn score(runtime: &Runtime, trainer: Trainer) -> Result<(usize, usize)> {
    let copy = |(key, ty, _): plimsoll::files::Named<'_>| {
        Ok((key.to_owned(), runtime.tensor(ty.shape(), trainer.param::<f32>(key)?)?))
    };
    let weights = runtime.weights(trainer.tensors().map(copy).collect::<Result<Vec<_>>>()?)?;
    drop(trainer);
    let mut file = runtime.open_tensors_from(TEST.0, TEST.1)?;
    let mut read = |key| file.read(file.find(key).expect("the demo's data has images and labels"));
    let (images, labels) = (read("images")?, read("labels")?);
    let binder = runtime.load_from(PREDICT.0, PREDICT.1)?.into_binder();
    let mut executor =
        binder.weights(weights).argument("images", images).discard("logits").bind()?;
    executor.run()?;
    let (digits, labels) = (executor.result::<i32>("digits")?, labels.as_slice::<i32>()?);
    Ok((digits.iter().zip(labels).filter(|(digit, label)| digit == label).count(), labels.len()))
}

fn export(folder: &Path) -> Result<()> {
    for (name, bytes) in EXPORTED {
        let path = folder.join(name);
        if path.is_file() && fs::read(&path).is_ok_and(|found| found != bytes) {
            let message =
                format!("{} exists, and is not the demo's; choose another folder", path.display());
            return Err(Error::invalid(message));
        }
    }
    fs::create_dir_all(folder)
        .map_err(|e| Error::from(e).at(format!("cannot make {}", folder.display())))?;
    EXPORTED.into_iter().try_for_each(|(name, bytes)| {
        AtomicFile::write_with(folder.join(name), |file| file.write_all(bytes))
    })
}
