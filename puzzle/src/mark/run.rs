//! One run of a program, and what it printed.

use serde::Serialize;

use crate::check::Outcome;
use crate::grade::Grade;
use crate::notation::MoveList;
use crate::puzzle::Puzzle;

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum End {
    /// With the exit code 0.
    Exited,
    /// With another code, or by a signal.
    Crashed,
    /// It was stopped when its time was up.
    TimedOut,
    /// It was stopped when it had printed all that it may.
    TooMuchOutput,
}

impl End {
    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub(super) fn was_stopped(self) -> bool {
        matches!(self, Self::TimedOut | Self::TooMuchOutput)
    }
}

/// One run of a program, judged.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Run {
    /// The size that the program was given.
    pub disks: u8,
    /// The verdict on what it printed.
    pub verdict: Grade,
    /// How it ended.
    pub end: End,
    /// After a crash, the end of its standard error.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stderr: Option<String>,
    /// The puzzle once for each goal that would do.
    #[serde(skip)]
    pub(super) goals: Vec<Puzzle>,
    /// Its moves as it wrote them, up to any line that cannot be read.
    #[serde(skip)]
    pub(super) moves: MoveList,
    /// It exited, and all its lines could be read.
    #[serde(skip)]
    pub(super) is_whole: bool,
    /// The start of the last line that it printed, escaped.
    #[serde(skip)]
    pub(super) last_line: String,
}

impl Run {
    /// A program that had to be stopped has not solved the puzzle, whatever it had printed by then.
    pub fn is_solved(&self) -> bool {
        self.verdict.outcome() == Some(Outcome::Solved) && !self.end.was_stopped()
    }
}
