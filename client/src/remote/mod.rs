//! Calling the server: connecting, retrying, and resuming streams.

mod calls;
mod connect;
#[cfg(feature = "local")]
mod local;
mod retry;
mod solution;
mod watcher;

use hanoi_proto::v1;
use hanoi_puzzle::{Position, Puzzle};

pub use self::calls::Submission;
pub use self::connect::Remote;
pub use self::solution::SolutionStream;
pub use self::watcher::{Event, Update, Watcher};
use crate::failure::{Failure, Result};

/// A session as the server sent it, with its puzzle and position read.
#[derive(Clone, Debug)]
pub struct Snapshot {
    pub session: v1::Session,
    pub puzzle: Puzzle,
    pub position: Position,
}

impl Snapshot {
    pub fn new(session: Option<v1::Session>) -> Result<Self> {
        let read = || {
            let session =
                session.filter(|session| session.id.bytes().all(|byte| byte.is_ascii_graphic()))?;
            let puzzle = session.puzzle.as_ref()?.resolve().ok()?;
            Some(Self { position: session.position.parse().ok()?, puzzle, session })
        };
        read().ok_or_else(Failure::bad_reply)
    }
}
