//! The entries of a session's log.
//!
//! The log only grows. The moves that stand form a stack within it: each revision that plays
//! points to the one beneath it, and an undo only points further down.

use std::sync::Arc;

use hanoi_puzzle::{Puzzle, State};

use super::moves::MoveBytes;
use super::tries::{Millis, Tries};

/// The first `moves` standing moves, the last of which was played by revision `top`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Standing {
    pub top: u64,
    pub moves: u64,
}

/// A session as of one revision. Each revision stores its own, so no log is ever replayed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Head {
    pub revision: u64,
    pub state: State,
    pub standing: Standing,
    /// Moves ever played, undone ones included.
    pub logged: u64,
    pub written_at: Millis,
    pub tries: Tries,
}

impl Head {
    pub fn first(puzzle: &Puzzle, created_at: Millis) -> Self {
        let (state, standing, tries) =
            (puzzle.start_state(), Standing::default(), Tries::default());
        Self { revision: 0, state, standing, logged: 0, written_at: created_at, tries }
    }

    /// A database that has gone back in time may give a revision's number to another write.
    pub fn is_same_write(&self, other: &Self) -> bool {
        (self.revision, self.written_at, self.state)
            == (other.revision, other.written_at, other.state)
    }

    /// Moves ever taken back.
    pub fn undone(&self) -> u64 {
        self.logged.saturating_sub(self.standing.moves)
    }
}

/// One play or one undo.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Revision {
    pub head: Head,
    pub played: MoveBytes,
    pub undone: u64,
    /// The `top` of the revision before.
    pub beneath: u64,
    pub by: Option<Arc<str>>,
}

impl Revision {
    /// The moves that stood when this revision was played.
    pub fn below(&self) -> Standing {
        let moves = self.head.standing.moves.saturating_sub(self.played.len() as u64);
        Standing { top: self.beneath, moves }
    }
}
