//! Reading verdicts, and sorting them into groups.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::path::PathBuf;

use hanoi_puzzle::text::{escape, excerpt};
use serde_json::Value;

use super::summary::Summary;
use crate::failure::{Failure, Result};
use crate::input::{self, Lines};

pub type Groups = BTreeMap<Vec<Label>, Summary>;

/// What a group has for one key. Numbers sort by size, even those that JSON holds as strings.
#[derive(Clone, Debug)]
pub struct Label {
    pub value: Value,
    pub number: Option<f64>,
    text: String,
}

impl Label {
    fn new(value: &Value) -> Self {
        // `3`, `3.0` and `"3"` are one group.
        let is_whole =
            |number: &f64| value.is_f64() && number.fract() == 0.0 && number.abs() < 1e15;
        let value = value
            .as_f64()
            .filter(is_whole)
            .map_or_else(|| value.clone(), |whole| (whole as i64).into());
        let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        Self { number: text.parse().ok().filter(|number: &f64| number.is_finite()), value, text }
    }
}

impl Ord for Label {
    fn cmp(&self, other: &Self) -> Ordering {
        let size = |label: &Self| label.number.unwrap_or(f64::INFINITY);
        let by_size = self
            .value
            .is_null()
            .cmp(&other.value.is_null())
            .then(size(self).total_cmp(&size(other)));
        by_size.then_with(|| self.text.cmp(&other.text))
    }
}

impl PartialOrd for Label {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Label {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Label {}

/// A value for people, short and escaped.
pub fn text(value: &Value) -> String {
    match value {
        Value::Null => "-".to_owned(),
        Value::String(text) => excerpt(text),
        other => excerpt(&other.to_string()),
    }
}

/// `meta.model.name` is a path, unless some name on the way has the dot in it.
fn find<'v>(value: &'v Value, key: &str) -> Option<&'v Value> {
    value
        .get(key)
        .or_else(|| key.split_once('.').and_then(|(first, rest)| find(value.get(first)?, rest)))
}

pub fn read(files: &[PathBuf], keys: &[&str]) -> Result<Groups> {
    let (mut groups, mut is_found) = (Groups::new(), vec![false; keys.len()]);
    for path in files {
        let name = escape(&path.to_string_lossy());
        let (reader, _) =
            input::open(path).map_err(|error| Failure::usage(format_args!("{name}: {error}")))?;
        for (number, line) in (1_u64..).zip(Lines::new(reader)) {
            let mut add = |line: String| {
                // Some editors end each line with a bare carriage return, which JSON takes for a space.
                for verdict in serde_json::Deserializer::from_str(&line).into_iter::<Value>() {
                    let verdict = verdict.map_err(|_| not_a_verdict(&line))?;
                    let values = keys.iter().zip(&mut is_found).map(|(key, is_found)| {
                        let value = find(&verdict, key);
                        // These two are there only when there is something to say.
                        *is_found |=
                            value.is_some() || *key == "error" || key.starts_with("refusal.");
                        Label::new(value.unwrap_or(&Value::Null))
                    });
                    groups
                        .entry(values.collect())
                        .or_default()
                        .add(&verdict)
                        .ok_or_else(|| not_a_verdict(&line))?;
                }
                Ok(())
            };
            line.and_then(&mut add)
                .map_err(|why| Failure::usage(format_args!("{name}, line {number}: {why}")))?;
        }
    }
    match keys.iter().zip(is_found).find(|(_, is_found)| !is_found) {
        _ if groups.is_empty() => Err(Failure::usage("there are no verdicts to report on")),
        Some((key, _)) => Err(Failure::usage(format_args!(
            "--by {}: no verdict has that key; a record's own fields go in its \"meta\", and are meta.NAME here",
            excerpt(key)
        ))),
        None => Ok(groups),
    }
}

fn not_a_verdict(line: &str) -> String {
    format!(
        "\"{}\" is not a verdict; give the output of `hanoi check --json`, one object a line",
        excerpt(line)
    )
}
