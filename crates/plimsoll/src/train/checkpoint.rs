//! Checkpoints: a safetensors file of the parameters, the state and the optimizer's state, whose
//! metadata says where training stands and what it belongs to.
//!
//! | Format | Its checksums | Its `model` |
//! |---|---|---|
//! | 1 | `checksum`, of the tensors | a hash of one release's compacted IR, which no other can check |
//! | 2 | also `metadata_checksum` | a [`Fingerprint`], made in the way that `model_scheme` names |

use std::path::Path;
use std::str::FromStr;

use plimsoll_decode::Fingerprint;
use plimsoll_optim::{Chain, Layout, Optimizer};
use plimsoll_tensor::files::{AtomicFile, Format, TensorFile};
use plimsoll_tensor::{Error, Result, Tensor, TensorType, Watch};

use super::batches::Batches;
use super::checksum::{self, TensorChecksum};
use super::state::{Progress, TrainingState};

const FORMAT: &str = "plimsoll-checkpoint";
const VERSION: u32 = 2;
const WRITER: &str = concat!("plimsoll ", env!("CARGO_PKG_VERSION"));
const METADATA_CHECKSUM: &str = "metadata_checksum";
const OPTIMIZER_PREFIX: &str = "optimizer.";

/// The heap for writing any file: its buffer, its paths and its metadata, the identity included.
const BYTES_PER_FILE: usize = 24 << 10;
/// And for each tensor: its place in the lists, and its part of the header in a few copies.
const BYTES_PER_TENSOR: usize = 640;
const BYTES_PER_KEY_BYTE: usize = 8;

/// What must be the same in the run that wrote a checkpoint and the run that resumes it.
#[derive(Debug)]
pub(super) struct Identity {
    model: String,
    optimizer: String,
    data: String,
    rng: String,
}

impl Identity {
    pub(super) fn new(
        model: Fingerprint,
        optimizer: &Optimizer,
        batches: &Batches,
        rng_seed: Option<u64>,
    ) -> Self {
        Self {
            model: model.to_string(),
            optimizer: optimizer.chain().to_string(),
            data: batches.to_string(),
            rng: rng_seed.map_or("none".into(), |seed| format!("seed {seed}")),
        }
    }

    /// Each part but the model: its key in the metadata, what a message calls it, and its value.
    fn settings(&self) -> [(&str, &str, &str); 3] {
        [
            ("optimizer", "another optimizer", &self.optimizer),
            ("data", "another order of data", &self.data),
            ("rng", "other random keys", &self.rng),
        ]
    }
}

/// Lets a checkpoint serve as a file of parameters.
pub(super) fn is_optimizer_state(file: &TensorFile, key: &str) -> bool {
    file.metadata("format") == Some(FORMAT) && key.starts_with(OPTIMIZER_PREFIX)
}

/// The most heap that [`save`] takes for `tensors`, of which the optimizer has state for `trained`.
pub(super) fn working_bytes(tensors: &Layout, trained: &Layout, chain: &Chain) -> usize {
    /// What the optimizer's keys have before the parameter's, such as `optimizer.0.mu.`.
    const PREFIX_BYTES: usize = 32;
    let each = |layout: &Layout, prefix: usize| -> usize {
        let texts = layout.iter().map(|(key, ty)| prefix + key.len() + 8 * ty.rank());
        texts.map(|text| BYTES_PER_TENSOR + BYTES_PER_KEY_BYTE * text).sum()
    };
    let has_masters = tensors.iter().any(|(_, ty)| ty.dtype().is_narrow_float());
    let copies = chain.state_tensors() + usize::from(has_masters);
    BYTES_PER_FILE + each(tensors, 0) + copies * each(trained, PREFIX_BYTES)
}

/// What is saved beside the parameters and the state, under its keys.
fn optimizer_state(training: &TrainingState) -> impl Iterator<Item = (String, &Tensor)> {
    let masters = training.variables.masters().map(|(key, master)| (master_key(key), master));
    training.optimizer.state().map(|(key, tensor)| (prefixed(&key), tensor)).chain(masters)
}

pub(super) fn save(training: &TrainingState, identity: &Identity, path: &Path) -> Result<()> {
    let state: Vec<_> = optimizer_state(training).collect();
    let state = state.iter().map(|(key, tensor)| (key.as_str(), tensor.ty(), tensor.bytes()));
    let tensors: Vec<_> = training.tensors().chain(state).collect();
    let mut checksum = TensorChecksum::of_format(VERSION);
    tensors.iter().for_each(|(_, _, bytes)| checksum.add(bytes));

    let Progress {
        steps,
        skipped,
        first_loss,
        last_loss,
        skips_in_a_row,
        best_step,
        best_eval_loss,
    } = training.progress;
    let loss = |loss: Option<f64>| loss.map_or("none".into(), |loss| format!("{loss:e}"));
    let facts = [
        ("version", VERSION.to_string()),
        ("checksum", checksum.to_string()),
        ("step", steps.to_string()),
        ("skipped", skipped.to_string()),
        ("skips_in_a_row", skips_in_a_row.to_string()),
        ("first_loss", loss(first_loss)),
        ("last_loss", loss(last_loss)),
        ("data_position", data_position(training, steps)),
        ("model_scheme", Fingerprint::SCHEME.to_string()),
    ];
    let best = best_step
        .map(|step| [("best_step", step.to_string()), ("best_eval_loss", loss(best_eval_loss))]);
    let mut metadata = vec![("format", FORMAT), ("written_by", WRITER), ("model", &identity.model)];
    metadata.extend(identity.settings().map(|(key, _, value)| (key, value)));
    metadata.extend(
        facts.iter().chain(best.iter().flatten()).map(|(key, value)| (*key, value.as_str())),
    );
    let metadata_checksum = checksum::of_metadata(&mut metadata);
    metadata.push((METADATA_CHECKSUM, &metadata_checksum));
    AtomicFile::with_tensors_as(Format::Safetensors, path, &tensors, &metadata)?.commit()
}

pub(super) fn restore(
    training: &mut TrainingState,
    identity: &Identity,
    mut file: TensorFile,
    watch: &Watch,
) -> Result<()> {
    let place = format!("cannot resume from {}", file.path().display());
    let version = checked_version(&file).map_err(|error| error.at(&place))?;
    let progress =
        check_run(training, identity, &file, version).and_then(|()| progress(training, &file));
    training.progress = progress.map_err(|error| error.at(&place))?;
    let mut checksum = TensorChecksum::of_format(version);
    let mut read = |key: &str, bytes: &mut [u8]| {
        let entry = file.find(key).expect("every key was checked");
        file.read_into_watched(entry, file.entries()[entry].ty()?.dtype(), bytes, watch)?;
        checksum.add(bytes);
        Ok(())
    };
    training.variables.fill(&mut training.executor, &mut read)?;
    training.optimizer.state_mut().try_for_each(|(key, bytes)| read(&prefixed(&key), bytes))?;
    training
        .variables
        .masters_mut()
        .try_for_each(|(key, master)| read(&master_key(key), master.bytes_mut()))?;
    if file.metadata("checksum").is_some_and(|stated| stated != checksum.to_string()) {
        return Err(
            Error::invalid("it is damaged: its tensors do not match its checksum").at(place)
        );
    }
    Ok(())
}

/// The format of a checkpoint that this release can read, and whose metadata is intact.
fn checked_version(file: &TensorFile) -> Result<u32> {
    if file.metadata("format") != Some(FORMAT) {
        return Err(Error::invalid("it is not a plimsoll checkpoint"));
    }
    let version: u32 = fact(file, "version")?;
    if version > VERSION {
        return Err(Error::unsupported(format!(
            "its format is version {version}, which is newer than the version {VERSION} that {WRITER} reads"
        )));
    }
    if version == 0 {
        return Err(damaged("version"));
    }
    // Whoever edits a checkpoint on purpose leaves out both checksums. Damage to the name of one,
    // or to the version, leaves the other in place, and is found here.
    let stated = file.metadata(METADATA_CHECKSUM);
    if stated.is_some() || (version >= 2 && file.metadata("checksum").is_some()) {
        let mut rest: Vec<_> =
            file.all_metadata().filter(|&(key, _)| key != METADATA_CHECKSUM).collect();
        if stated != Some(&checksum::of_metadata(&mut rest)) {
            return Err(Error::invalid("it is damaged: its metadata does not match its checksum"));
        }
    }
    Ok(version)
}

/// Refuses a checkpoint that another model, optimizer or order of data wrote.
fn check_run(
    training: &TrainingState,
    identity: &Identity,
    file: &TensorFile,
    version: u32,
) -> Result<()> {
    let another_model = |error: Error| error.at("it is from another model");
    training
        .tensors()
        .try_for_each(|(key, ty, _)| check_tensor(file, key, ty))
        .map_err(another_model)?;
    let can_compare = version >= 2 && fact::<u32>(file, "model_scheme")? == Fingerprint::SCHEME;
    if can_compare && file.metadata("model") != Some(&identity.model) {
        return Err(another_model(Error::invalid("the program or its frozen weights differ")));
    }
    for (key, other, own) in identity.settings() {
        let stated: String = fact(file, key)?;
        if stated != own {
            return Err(Error::invalid(format!(
                "it has {other}: ({stated}), and this run has ({own})"
            )));
        }
    }
    optimizer_state(training)
        .try_for_each(|(key, tensor)| check_tensor(file, &key, tensor.ty()))?;
    let (stated, own) =
        (file.entries().len(), training.tensors().count() + optimizer_state(training).count());
    if stated != own {
        return Err(another_model(Error::invalid(format!("it has {stated} tensors, not {own}"))));
    }
    Ok(())
}

fn check_tensor(file: &TensorFile, key: &str, own: &TensorType) -> Result<()> {
    let entry = file.find(key).ok_or_else(|| Error::invalid(format!("it has no `{key}`")))?;
    match file.entries()[entry].ty()? {
        stated if stated == own => Ok(()),
        stated => Err(Error::invalid(format!("its `{key}` is {stated}, not {own}"))),
    }
}

fn progress(training: &TrainingState, file: &TensorFile) -> Result<Progress> {
    let loss = |key| (file.metadata(key) != Some("none")).then(|| fact(file, key)).transpose();
    // Half the range is beyond any run, and leaves room to count on.
    let count = |key| {
        fact::<i64>(file, key).and_then(|count| u64::try_from(count).map_err(|_| damaged(key)))
    };
    let progress = Progress {
        steps: count("step")?,
        skipped: count("skipped")?,
        skips_in_a_row: count("skips_in_a_row")?,
        first_loss: loss("first_loss")?,
        last_loss: loss("last_loss")?,
        best_step: file.metadata("best_step").map(|_| count("best_step")).transpose()?,
        best_eval_loss: file
            .metadata("best_step")
            .map(|_| fact(file, "best_eval_loss"))
            .transpose()?,
    };
    // Format 1 has no checksum of these, but they must at least agree with each other. Without a
    // checksum of the tensors either, the file was edited on purpose and is taken at its word.
    let agree = progress.skips_in_a_row <= progress.skipped
        && progress.skipped <= progress.steps
        && file.metadata("data_position") == Some(&data_position(training, progress.steps));
    if !agree && file.metadata("checksum").is_some() {
        return Err(Error::invalid(
            "it is damaged: its step, its skipped steps and its position in the data disagree",
        ));
    }
    Ok(progress)
}

fn data_position(training: &TrainingState, steps: u64) -> String {
    let (pass, example) = training.batches.position(steps);
    format!("pass {pass}, example {example}")
}

fn fact<T: FromStr>(file: &TensorFile, key: &str) -> Result<T> {
    file.metadata(key).and_then(|text| text.parse().ok()).ok_or_else(|| damaged(key))
}

fn damaged(key: &str) -> Error {
    Error::invalid(format!("it is damaged: its metadata has no valid `{key}`"))
}

fn prefixed(key: &str) -> String {
    [OPTIMIZER_PREFIX, key].concat()
}

fn master_key(key: &str) -> String {
    [OPTIMIZER_PREFIX, "master.", key].concat()
}
