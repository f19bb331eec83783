//! The settings of a client, from the environment and from its caller.

use std::env;

use plimsoll::{Error, Result, Runtime, RuntimeBuilder, Subnormals};

/// Each option, and the environment variable that gives its default.
const OPTIONS: [(&str, &str); 3] = [
    ("memory_limit", "PLIMSOLL_MEMORY_LIMIT"),
    ("threads", "PLIMSOLL_THREADS"),
    ("subnormals", "PLIMSOLL_SUBNORMALS"),
];

/// JAX sends these to every plug-in of a distributed job.
const OF_A_JOB: [&str; 3] = ["node_id", "num_nodes", "partition_index"];

/// A runtime's settings, from the `given` names and values and then from the environment.
pub(crate) fn builder(given: &[(&str, String)]) -> Result<RuntimeBuilder> {
    let mut builder = Runtime::builder();
    for (name, variable) in OPTIONS {
        let is_given = given.iter().any(|&(other, _)| other == name);
        if let Some(value) = env::var_os(variable).filter(|value| !value.is_empty() && !is_given) {
            builder = set(builder, name, &value.to_string_lossy()).map_err(|e| e.at(variable))?;
        }
    }
    given.iter().try_fold(builder, |builder, (name, value)| {
        set(builder, name, value).map_err(|error| error.at(format_args!("the option `{name}`")))
    })
}

fn set(builder: RuntimeBuilder, name: &str, value: &str) -> Result<RuntimeBuilder> {
    let wrong = |expected: &str| Error::invalid(format!("{expected}, not `{value}`"));
    Ok(match (name, value) {
        ("memory_limit", _) => {
            builder.memory_limit(plimsoll::parse_size(value).map_err(|e| wrong(&e))?)
        }
        ("threads", _) => builder.threads(value.parse().map_err(|_| wrong("expected a number"))?),
        ("subnormals", "flush") => builder.subnormals(Subnormals::Flush),
        ("subnormals", "keep") => builder.subnormals(Subnormals::Keep),
        ("subnormals", _) => return Err(wrong("expected `flush` or `keep`")),
        ("num_nodes", _) if value != "1" => {
            return Err(Error::unsupported("plimsoll runs in one process"));
        }
        _ if OF_A_JOB.contains(&name) => builder,
        _ => {
            let known = OPTIONS.map(|(name, _)| name).join(", ");
            return Err(Error::invalid(format!(
                "there is no such option; the options are {known}"
            )));
        }
    })
}
