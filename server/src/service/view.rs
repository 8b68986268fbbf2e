//! A session as a message.

use std::sync::Arc;
use std::time::{Duration, UNIX_EPOCH};

use hanoi_proto::v1;
use hanoi_puzzle::{Distance, Guide};

use crate::model::{Counts, Head, Setup};
use crate::sessions::Session;

/// Distances are worked out when asked for and never stored, so no file holds a stale one.
pub(super) struct View {
    pub session: Arc<Session>,
    pub guide: Guide,
    optimal: Distance,
}

impl View {
    pub fn new(guide: Guide, session: Arc<Session>) -> Self {
        Self { optimal: guide.optimal(), session, guide }
    }

    pub fn at(&self, head: &Head, counts: Counts) -> v1::Session {
        let Setup { id, puzzle, label, owner, shared, assigned, created_at } = &self.session.setup;
        let time = |millis| (UNIX_EPOCH + Duration::from_millis(millis)).into();
        let remaining = self.guide.remaining(&head.state);
        let status = status(remaining);
        let legal_moves = match status {
            v1::SessionStatus::Solved => Vec::new(),
            _ => puzzle.legal_moves(&head.state).map(Into::into).collect(),
        };
        v1::Session {
            id: id.to_string(),
            puzzle: Some(puzzle.into()),
            position: head.state.position.to_string(),
            last_move: head.state.last_move.map(Into::into),
            legal_moves,
            moves: head.standing.moves,
            revision: head.revision,
            status: status.into(),
            optimal: self.optimal.moves().map(|moves| moves.to_string()),
            optimal_certainty: v1::Certainty::from(self.optimal.certainty()).into(),
            remaining: remaining.moves().map(|moves| moves.to_string()),
            certainty: v1::Certainty::from(remaining.certainty()).into(),
            label: label.as_ref().into(),
            owner: owner.as_deref().unwrap_or_default().into(),
            shared: *shared,
            created_at: Some(time(*created_at)),
            updated_at: Some(time(head.written_at)),
            // A solved session takes no move, so its last write is the one that solved it.
            solved_at: (status == v1::SessionStatus::Solved).then(|| time(head.written_at)),
            stats: Some(stats(head, counts)),
            started_at: (head.tries.count > 0).then(|| time(head.tries.started_at)),
            assigned: *assigned,
            best_moves: head.tries.best.filter(|_| *assigned).map(|best| best.moves),
        }
    }
}

pub(super) fn status(remaining: Distance) -> v1::SessionStatus {
    match remaining {
        Distance::Exact(0) => v1::SessionStatus::Solved,
        Distance::DeadEnd => v1::SessionStatus::DeadEnd,
        _ => v1::SessionStatus::Playing,
    }
}

pub(super) fn stats(head: &Head, Counts { refused, hints, solutions }: Counts) -> v1::SessionStats {
    v1::SessionStats { refused, undone: head.undone(), hints, solutions }
}
