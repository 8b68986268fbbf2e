//! What to make tasks of.

use std::ops::RangeInclusive;
use std::str::FromStr;

use super::split::Split;
use crate::piece::MAX_DISKS;
use crate::solve::TooLarge;
use crate::spec::{Spec, SpecError};

/// The most tasks in one request, over all its sizes.
pub const MOST_TASKS: u64 = 1_000_000;

/// A request for tasks. Start from the default, and set fields.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TaskRequest {
    /// What the tasks share. A start or a goal that it leaves open is random.
    pub puzzle: Spec,
    /// The numbers of disks, in place of the puzzle's one.
    pub disks: Option<RangeInclusive<u32>>,
    /// How many tasks of each size. By default ten, or all if there are fewer.
    pub count: Option<u64>,
    /// Picks the tasks and their order.
    pub seed: u64,
    /// The fewest moves that solve a task. By default any but 0.
    pub distance: Option<RangeInclusive<u128>>,
    /// Keeps to one side of a fixed division of all puzzles.
    pub split: Option<Split>,
}

/// Why a [`TaskRequest`] cannot be met.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message describes its variant")]
pub enum TaskError {
    #[error(transparent)]
    Spec(#[from] SpecError),
    #[error(transparent)]
    TooLarge(#[from] TooLarge),
    #[error("a range of {0} must start at 1 or more, and not end before it starts")]
    Range(&'static str),
    #[error("count must be at least 1, and make at most 1,000,000 tasks over all sizes")]
    Count,
    #[error(
        "a task takes neither scramble nor a last move: its start is random unless it is given"
    )]
    FixedStart,
    #[error("{}", too_few(*disks, *asked, *found, *split))]
    TooFew { disks: u8, asked: Option<u64>, found: u64, split: Option<Split> },
}

fn too_few(disks: u8, asked: Option<u64>, found: u64, split: Option<Split>) -> String {
    let found = match found {
        0 => "there is no such task".to_owned(),
        1 => "there is only 1 such task".to_owned(),
        _ => format!("there are only {found} such tasks"),
    };
    let split = split.map(|split| format!(" in the {split} split")).unwrap_or_default();
    let asked = asked.map(|asked| format!(", and count is {asked}")).unwrap_or_default();
    format!("with {}{split} {found}{asked}", crate::text::counted(disks, "disk"))
}

impl TaskRequest {
    /// Finds every fault but that of too few tasks, which takes counting.
    pub fn check(&self) -> Result<(), TaskError> {
        self.checked_sizes().map(drop)
    }

    /// The `disks` of each size's puzzle, once the cheap checks have passed for all.
    pub(super) fn checked_sizes(&self) -> Result<Vec<Option<u32>>, TaskError> {
        if self.puzzle.scramble.is_some() || self.puzzle.last_move.is_some() {
            return Err(TaskError::FixedStart);
        }
        if self.distance.as_ref().is_some_and(|range| range.is_empty() || *range.start() == 0) {
            return Err(TaskError::Range("distances"));
        }
        let sizes: Vec<Option<u32>> = match self.disks.clone() {
            Some(range) if *range.end() > MAX_DISKS.into() => {
                return Err(SpecError::Disks(*range.end()).into());
            }
            Some(range) if range.is_empty() => return Err(TaskError::Range("disks")),
            Some(range) => range.map(Some).collect(),
            None => vec![self.puzzle.disks],
        };
        if self.count.is_some_and(|count| {
            count == 0 || count.saturating_mul(sizes.len() as u64) > MOST_TASKS
        }) {
            return Err(TaskError::Count);
        }
        for disks in &sizes {
            let puzzle = Spec { disks: *disks, ..self.puzzle.clone() }.resolve()?;
            let is_given = self.puzzle.from.is_some() || self.puzzle.start.is_some();
            if !is_given || puzzle.start().tower_peg().is_none() {
                TooLarge::check(puzzle.pegs(), puzzle.disks())?;
            }
        }
        Ok(sizes)
    }
}

/// Reads `7` or `3..10`, which includes both ends.
pub fn parse_range<T: FromStr + Clone>(text: &str) -> Option<RangeInclusive<T>> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    Some(first.trim().parse().ok()?..=last.trim_start_matches('=').trim().parse().ok()?)
}
