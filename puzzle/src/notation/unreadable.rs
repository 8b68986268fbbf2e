//! Why a text is not a list of moves.

use std::fmt;

use super::scan::Line;
use crate::text::excerpt;

/// A text that cannot be read as moves. This is never a verdict on the moves themselves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unreadable {
    /// What is wrong.
    pub cause: Cause,
    /// The line at fault, from 1, and the start of its text, escaped.
    pub place: Option<(u32, String)>,
}

/// What makes a text [`Unreadable`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message describes its variant")]
pub enum Cause {
    #[error("there are no moves; write one a line, such as `Move disk 1 from A to C` or `A C`")]
    NoMoves,
    #[error("`<think>` is never closed, so there is no final answer")]
    StillThinking,
    #[error("no move can be read in this answer; write whole moves, with pegs A to H or numbers")]
    UnknownNotation,
    #[error("this stands among the moves but is not one; remove it, or start it with `# `")]
    Stray,
    #[error("this is half a move: a move needs a source peg and a target peg")]
    HalfMove,
    #[error("the list is abbreviated; write out every move")]
    Abbreviated,
    #[error("cannot tell the disk, the source and the target apart; write one move a line")]
    Unclear,
    #[error("this could be a move or a remark; write it like the others, or start it with `# `")]
    OddOneOut,
    #[error(
        "this row lacks a peg, or has another number of values than the header or the first row"
    )]
    RaggedRow,
    #[error("rows of four numbers must start with step numbers 1, 2, 3, or have a header")]
    WideRows,
    #[error("pegs are written as A to H, as numbers or, on three pegs, as left, mid and right")]
    UnknownPeg,
    #[error("disks are numbered from 1, the smallest, to at most 64")]
    UnknownDisk,
    #[error("a line may hold 16,777,216 words and signs, unless it is a bracket list")]
    LineTooLong,
    #[error("this is not UTF-8 text; save it as UTF-8")]
    NotText,
}

impl Cause {
    pub(super) fn at(self, line: &Line<'_>) -> Unreadable {
        Unreadable { cause: self, place: Some((line.number, excerpt(line.text))) }
    }
}

impl From<Cause> for Unreadable {
    fn from(cause: Cause) -> Self {
        Self { cause, place: None }
    }
}

impl fmt::Display for Unreadable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.place {
            Some((line, text)) => write!(f, "line {line}, \"{text}\": {}", self.cause),
            None => self.cause.fmt(f),
        }
    }
}

impl std::error::Error for Unreadable {}
