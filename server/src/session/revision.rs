//! The entries of a session's log, and how one follows from the last.
//!
//! The log only grows. The moves that stand form a stack within it: each revision that plays
//! points to the one beneath it, and an undo only points further down.

use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

use hanoi_proto::limits::MOVES_PER_SESSION;
use hanoi_puzzle::{Attempt, Move, Puzzle, Refusal, State};

use crate::error::Error;

/// Milliseconds since 1970.
pub type Millis = u64;

pub fn now() -> Millis {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as Millis)
}

/// The first `moves` standing moves, the last of which was played by revision `top`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cursor {
    pub top: u64,
    pub moves: u64,
}

impl Cursor {
    /// The revision that played the standing move numbered `index`, from 1.
    ///
    /// Other writes wait for this. Between two undos every revision stands, so it leaps over those.
    fn find(
        self,
        index: u64,
        mut fetch: impl FnMut(u64) -> Result<Revision, Error>,
    ) -> Result<Revision, Error> {
        let (mut entry, mut stride) = (fetch(self.top)?, 1);
        while entry.below().moves >= index {
            let far = fetch(entry.beneath.saturating_sub(stride).max(1))?;
            let stands = !far.played.is_empty() && far.head.undone() == entry.head.undone();
            (entry, stride) = match stands && far.head.standing.moves >= index {
                true => (far, 2 * stride),
                false => (fetch(entry.beneath)?, 1),
            };
        }
        Ok(entry)
    }
}

/// A session as of one revision. Each revision stores its own, so no log is ever replayed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Head {
    pub revision: u64,
    pub state: State,
    pub standing: Cursor,
    /// Moves ever played, undone ones included.
    pub logged: u64,
    pub written_at: Millis,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Revision {
    pub head: Head,
    pub played: Vec<Move>,
    pub undone: u64,
    /// The `top` of the revision before.
    pub beneath: u64,
    pub by: Option<Arc<str>>,
}

impl Head {
    pub fn first(puzzle: &Puzzle, created_at: Millis) -> Self {
        let state = puzzle.start_state();
        Self { revision: 0, state, standing: Cursor::default(), logged: 0, written_at: created_at }
    }

    /// Moves ever taken back.
    fn undone(&self) -> u64 {
        self.logged.saturating_sub(self.standing.moves)
    }

    /// Plays up to the first refusal. There is a revision if any move was accepted.
    pub fn play(
        &self,
        puzzle: &Puzzle,
        attempts: &[Attempt],
        by: Option<Arc<str>>,
        at: Millis,
    ) -> Result<(Option<Revision>, Option<Refusal>), Error> {
        let mut state = self.state;
        let mut played = Vec::with_capacity(attempts.len());
        let mut play = |attempt: &Attempt| {
            puzzle.play_in_session(&mut state, *attempt).map(|m| played.push(m))
        };
        let refusal = attempts.iter().try_for_each(&mut play).err();

        let (revision, count) = (self.revision + 1, played.len() as u64);
        if self.logged + count > MOVES_PER_SESSION {
            return Err(Error::SessionLogFull);
        }
        let standing = Cursor { top: revision, moves: self.standing.moves + count };
        let head = Self { revision, state, standing, logged: self.logged + count, written_at: at };
        let entry = Revision { head, played, undone: 0, beneath: self.standing.top, by };
        Ok(((count > 0).then_some(entry), refusal))
    }

    /// Takes back `count` moves. `fetch` reads a revision of this session from the log.
    pub fn undo(
        &self,
        puzzle: &Puzzle,
        count: u64,
        by: Option<Arc<str>>,
        at: Millis,
        fetch: impl FnMut(u64) -> Result<Revision, Error>,
    ) -> Result<Revision, Error> {
        let Some(moves) = self.standing.moves.checked_sub(count) else {
            return Err(Error::NothingToUndo { asked: count, standing: self.standing.moves });
        };
        let (mut state, mut standing) = (puzzle.start_state(), Cursor::default());
        if moves > 0 {
            let entry = self.standing.find(moves, fetch)?;
            let (kept, taken) = entry.played.split_at((moves - entry.below().moves) as usize);
            state = State { position: entry.head.state.position, last_move: kept.last().copied() };
            for played in taken.iter().rev() {
                state.position.replay(played.step().reversed());
            }
            standing = Cursor { top: entry.head.revision, moves };
        }
        let head = Self { revision: self.revision + 1, state, standing, written_at: at, ..*self };
        Ok(Revision { head, played: Vec::new(), undone: count, beneath: self.standing.top, by })
    }
}

impl Revision {
    /// The moves that stood when this revision was played.
    pub fn below(&self) -> Cursor {
        Cursor {
            top: self.beneath,
            moves: self.head.standing.moves.saturating_sub(self.played.len() as u64),
        }
    }
}

#[cfg(test)]
mod tests {
    use hanoi_puzzle::Spec;
    use rand::rngs::StdRng;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn a_long_undo_reads_little_of_the_log() {
        let puzzle = Spec::default().resolve().unwrap();
        let (mut head, mut log) = (Head::first(&puzzle, 0), Vec::new());
        for at in 0..100_000 {
            let round = Attempt { disk: None, from: at % 3 + 1, to: (at + 1) % 3 + 1 };
            log.push(head.play(&puzzle, &[round], None, 0).unwrap().0.unwrap());
            head = log[at as usize].head;
        }
        let mut reads = 0;
        let fetch = |at: u64| {
            reads += 1;
            Ok(log[at as usize - 1].clone())
        };
        let after = head.undo(&puzzle, 99_993, None, 0, fetch).unwrap().head;
        assert_eq!((after.state, after.standing), (log[6].head.state, log[6].head.standing));
        assert!(reads < 200, "{reads} reads");
    }

    #[test]
    fn undo_agrees_with_a_plain_stack_of_states() {
        let puzzle = Spec { disks: Some(12), ..Spec::default() }.resolve().unwrap();
        let mut random = StdRng::seed_from_u64(1);
        let (mut head, mut log) = (Head::first(&puzzle, 0), Vec::<Revision>::new());
        let mut states = vec![head.state];
        for _ in 0..5000 {
            let entry = if states.len() > 1 && random.random_bool(0.2) {
                let count = random.random_range(1..states.len().min(26));
                states.truncate(states.len() - count);
                head.undo(&puzzle, count as u64, None, 0, |at| Ok(log[at as usize - 1].clone()))
                    .unwrap()
            } else {
                let mut attempts = Vec::new();
                for _ in 0..random.random_range(1..6) {
                    let state = states[states.len() - 1];
                    let legal: Vec<Move> = puzzle.legal_moves(&state).collect();
                    let played = legal[random.random_range(0..legal.len())];
                    attempts.push(played.into());
                    states.push(state.after(played));
                }
                head.play(&puzzle, &attempts, None, 0).unwrap().0.unwrap()
            };
            head = entry.head;
            log.push(entry);
            assert_eq!(
                (head.standing.moves as usize + 1, Some(&head.state)),
                (states.len(), states.last())
            );
        }
    }
}
