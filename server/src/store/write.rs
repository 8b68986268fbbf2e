//! A write as it is asked for, and as it is answered.

use std::sync::Arc;

use hanoi_puzzle::{Attempt, Puzzle, Refusal};
use sha2::{Digest, Sha256};

use crate::access::Caller;
use crate::session::{Head, Session, SessionId};

pub struct Write {
    pub caller: Caller,
    pub request_id: Option<String>,
    pub expected_revision: Option<u64>,
    pub action: Action,
}

pub enum Action {
    Create { puzzle: Box<Puzzle>, label: String, shared: bool },
    Play(SessionId, Vec<Attempt>),
    Undo(SessionId, u64),
    Delete(SessionId),
}

pub enum Written {
    Session { session: Arc<Session>, head: Head, accepted: u64, refusal: Option<Refusal> },
    Deleted,
}

impl Written {
    pub(super) fn at(session: Arc<Session>, head: Head) -> Self {
        Self::Session { session, head, accepted: 0, refusal: None }
    }
}

impl Write {
    /// The session that the write is for, unless it makes one.
    pub(super) fn target(&self) -> Option<SessionId> {
        match self.action {
            Action::Create { .. } => None,
            Action::Play(id, _) | Action::Undo(id, _) | Action::Delete(id) => Some(id),
        }
    }

    /// Tells a retry from another write with the same request id.
    ///
    /// It is stored, and a retry may span an upgrade, so it is part of the file's format.
    pub(super) fn fingerprint(&self) -> [u8; 16] {
        let mut hash = Sha256::new();
        hash.update([u8::from(self.expected_revision.is_some())]);
        hash.update(self.expected_revision.unwrap_or(0).to_le_bytes());
        match &self.action {
            Action::Create { puzzle, label, shared } => {
                let last = puzzle.start_state().last_move.map_or(0, |last| last.step().to_byte());
                hash.update([b'c', last, puzzle.allow_reverse().into(), (*shared).into()]);
                hash.update(format!(
                    "{} {} {} {label}",
                    puzzle.rules(),
                    puzzle.start(),
                    puzzle.goal()
                ));
            }
            Action::Play(_, attempts) => {
                hash.update(b"p");
                for attempt in attempts {
                    let numbers = [attempt.disk.unwrap_or(0), attempt.from, attempt.to];
                    hash.update(numbers.map(u32::to_le_bytes).as_flattened());
                }
            }
            Action::Undo(_, count) => hash.update([&b"u"[..], &count.to_le_bytes()].concat()),
            Action::Delete(_) => hash.update(b"d"),
        }
        let digest = hash.finalize();
        std::array::from_fn(|at| digest[at])
    }
}
