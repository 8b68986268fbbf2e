//! Summing up verdicts, in groups. The command line and Python both report through this.
//!
//! Verdicts come as JSON, since they may be from any release, and may have passed through other tools.

mod comparison;
mod intervals;
mod label;
mod summary;

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};
use serde_json::Value;

pub use self::label::Label;
use self::summary::{Figures, Summary};
use crate::text::excerpt;

/// What to report. Start from the default, and set fields.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReportOptions {
    /// The keys of a verdict to group by. `meta.model` is the key `model` within `meta`.
    pub by: Vec<String>,
    /// Each `k` adds the column `pass_at_k`.
    pub pass_at: Vec<u32>,
    /// In place of each group's figures, compares the values of this key within each group.
    pub compare: Option<String>,
}

/// Why there is no report.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message describes its variant")]
pub enum ReportError {
    #[error("{0}: the report has that column already")]
    ColumnTwice(String),
    #[error(
        "{0}: no verdict has that key; a record's own fields go in its \"meta\", and are meta.NAME here"
    )]
    UnknownKey(String),
    #[error("this is not a verdict")]
    NotAVerdict,
    #[error("there are no verdicts to report on")]
    NoVerdicts,
    #[error("pass@k needs a k of 1 or more")]
    PassAtZero,
    #[error("a comparison has no pass@k; ask for each in a report of its own")]
    PassAtInComparison,
    #[error(
        "{key}: a comparison needs 2 to {most} values of that key, and the verdicts have {found}",
        most = comparison::MOST_VALUES
    )]
    ComparedValues { key: String, found: usize },
}

/// A report that is being gathered. [`add`](Self::add) each verdict, then [`finish`](Self::finish).
#[derive(Debug)]
pub struct Report {
    options: ReportOptions,
    /// The keys to group by, then any key to compare, and whether some verdict has had each.
    keys: Vec<(String, bool)>,
    groups: BTreeMap<Vec<Label>, Summary>,
}

/// A finished report. Each row has a value for each column.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Table {
    /// The names of the keys, and then of the figures.
    pub columns: Vec<String>,
    /// How many of the columns are keys.
    pub keys: usize,
    /// They are in the order of their keys.
    pub rows: Vec<Vec<Value>>,
}

impl Report {
    /// An empty report.
    pub fn new(mut options: ReportOptions) -> Result<Self, ReportError> {
        options.by.iter_mut().chain(&mut options.compare).for_each(|key| *key = key.trim().into());
        options.by.retain(|key| Some(key) != options.compare.as_ref());
        options.pass_at.sort_unstable();
        options.pass_at.dedup();
        match (options.pass_at.first(), &options.compare) {
            (Some(0), _) => return Err(ReportError::PassAtZero),
            (Some(_), Some(_)) => return Err(ReportError::PassAtInComparison),
            _ => {}
        }
        let keys = options.by.iter().chain(&options.compare).map(|key| (key.clone(), false));
        let report = Self { keys: keys.collect(), options, groups: BTreeMap::new() };
        let columns = report.columns();
        match columns.iter().enumerate().find(|(at, name)| columns[..*at].contains(name)) {
            Some((_, name)) => Err(ReportError::ColumnTwice(excerpt(name))),
            None => Ok(report),
        }
    }

    /// The names of the table's columns.
    pub fn columns(&self) -> Vec<String> {
        let (pair, figures) = match self.options.compare {
            Some(_) => (&["first", "second"][..], comparison::figures(None, None)),
            None => (&[][..], self.figures(&Summary::default())),
        };
        let keys = pair.iter().map(|name| (*name).to_owned()).chain(self.options.by.clone());
        keys.chain(figures.into_iter().map(|(name, _)| name)).collect()
    }

    /// Counts a verdict, as `hanoi check --json` prints it.
    pub fn add(&mut self, verdict: &Value) -> Result<(), ReportError> {
        let outcome = summary::Outcome::of(verdict).ok_or(ReportError::NotAVerdict)?;
        let labels = self.keys.iter_mut().map(|(key, is_found)| {
            let value = label::find(verdict, key);
            // These two are there only when there is something to say.
            *is_found |= value.is_some() || key == "error" || key.starts_with("refusal.");
            Label::new(value.unwrap_or(&Value::Null))
        });
        self.groups.entry(labels.collect()).or_default().add(outcome, verdict);
        Ok(())
    }

    /// The figures of each group.
    pub fn finish(self) -> Result<Table, ReportError> {
        if self.groups.is_empty() {
            return Err(ReportError::NoVerdicts);
        } else if let Some((key, _)) = self.keys.iter().find(|(_, is_found)| !is_found) {
            return Err(ReportError::UnknownKey(excerpt(key)));
        }
        let own = |(labels, summary): (&Vec<Label>, _)| (labels.clone(), self.figures(summary));
        let rows = match &self.options.compare {
            Some(key) => comparison::rows(&self.groups)
                .map_err(|found| ReportError::ComparedValues { key: excerpt(key), found })?,
            None => self.groups.iter().map(own).collect(),
        };
        let keys = self.options.by.len() + if self.options.compare.is_some() { 2 } else { 0 };
        let values = |(labels, figures): (Vec<Label>, Figures)| {
            let keys = labels.into_iter().map(|label| label.value);
            keys.chain(figures.into_iter().map(|(_, value)| value)).collect()
        };
        Ok(Table { columns: self.columns(), keys, rows: rows.into_iter().map(values).collect() })
    }

    /// `tokens` and `truncated` are keys of a verdict too. As keys, they take their figures' place.
    fn figures(&self, summary: &Summary) -> Figures {
        let mut figures = summary.figures(&self.options.pass_at);
        let is_key = |name: &String| self.options.by.contains(name);
        figures.retain(|(name, _)| !(is_key(name) && ["tokens", "truncated"].contains(&&**name)));
        figures
    }
}

impl Table {
    /// Each row as an object, with its keys in the order of the columns.
    pub fn objects(&self) -> impl Iterator<Item = impl Serialize> {
        struct Object<'a>(&'a [String], &'a [Value]);
        impl Serialize for Object<'_> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_map(self.0.iter().zip(self.1))
            }
        }
        self.rows.iter().map(|row| Object(&self.columns, row))
    }

    /// The place of the figure with this name among the columns.
    pub fn figure(&self, name: &str) -> Option<usize> {
        (self.keys..self.columns.len()).find(|at| self.columns[*at] == name)
    }
}
