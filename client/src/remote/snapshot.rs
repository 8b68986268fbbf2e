//! A session as a client sees it.

use hanoi_proto::v1;
use hanoi_puzzle::{Position, Puzzle};

use super::error::{Error, Result};

/// A session as the server sent it, with its puzzle and position read.
#[derive(Clone, Debug)]
pub struct Snapshot {
    /// The message itself.
    pub session: v1::Session,
    /// Its puzzle.
    pub puzzle: Puzzle,
    /// Where its disks are.
    pub position: Position,
}

impl Snapshot {
    /// Reads the session of a reply.
    pub fn new(session: Option<v1::Session>) -> Result<Self> {
        let read = || {
            let session =
                session.filter(|session| session.id.bytes().all(|byte| byte.is_ascii_graphic()))?;
            let puzzle = session.puzzle.as_ref()?.resolve().ok()?;
            Some(Self { position: session.position.parse().ok()?, puzzle, session })
        };
        read().ok_or_else(Error::bad_reply)
    }
}
