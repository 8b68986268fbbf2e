//! What a write does to a session. Whatever this needs from the log or the clock is handed to it.

use std::sync::Arc;

use hanoi_proto::limits::MOVES_PER_SESSION;
use hanoi_puzzle::{Attempt, Puzzle, Refusal, State};

use super::moves::MoveBytes;
use super::revision::{Head, Revision, Standing};
use super::setup::Setup;
use super::tries::Millis;
use super::write::{Action, Write};
use crate::error::Error;

pub struct Facts {
    pub now: Millis,
    /// The revision that played the move that [`last_kept_move`] names, if it names one.
    pub last_kept: Option<Revision>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Decision {
    /// An undo, or the moves up to a refusal or to the end.
    Append(Arc<Revision>, Option<Refusal>),
    /// The first move is refused, so nothing changes.
    Refuse(Refusal),
    Delete,
}

/// For an undo that will leave some moves standing: the number of the last of them, from 1.
pub fn last_kept_move(setup: &Setup, head: &Head, write: &Write) -> Option<u64> {
    let Action::Undo(count) = write.action else { return None };
    permit(setup, head, write).ok()?;
    head.standing.moves.checked_sub(count).filter(|kept| *kept > 0)
}

pub fn decide(setup: &Setup, head: &Head, write: &Write, facts: &Facts) -> Result<Decision, Error> {
    permit(setup, head, write)?;
    let mut next = Revision {
        head: Head { revision: head.revision + 1, written_at: facts.now, ..*head },
        played: MoveBytes::default(),
        undone: 0,
        beneath: head.standing.top,
        by: write.caller.name().cloned(),
    };
    match &write.action {
        Action::Play(attempts) => play(&setup.puzzle, next, attempts),
        Action::Undo(count) => {
            let (asked, standing) = (*count, head.standing.moves);
            let kept =
                standing.checked_sub(asked).ok_or(Error::NothingToUndo { asked, standing })?;
            (next.head.state, next.head.standing) = go_back(&setup.puzzle, kept, facts)?;
            next.undone = asked;
            Ok(Decision::Append(Arc::new(next), None))
        }
        Action::Delete => Ok(Decision::Delete),
    }
}

/// The refusal that came with `made`, the revision that `write` made when it was first sent.
pub fn refusal_of_retry(setup: &Setup, write: &Write, made: &Revision) -> Option<Refusal> {
    let next = write.attempts().get(made.played.len())?;
    setup.puzzle.play_in_session(&mut made.head.state.clone(), *next).err()
}

fn permit(setup: &Setup, head: &Head, write: &Write) -> Result<(), Error> {
    match write.action {
        Action::Delete => write.caller.may_delete(setup)?,
        Action::Play(_) | Action::Undo(_) => write.caller.may_play(setup)?,
    }
    match write.expected_revision {
        Some(expected) if expected != head.revision => {
            Err(Error::StaleRevision { expected, actual: head.revision })
        }
        _ => Ok(()),
    }
}

fn play(puzzle: &Puzzle, mut next: Revision, attempts: &[Attempt]) -> Result<Decision, Error> {
    let (head, mut played) = (&mut next.head, MoveBytes::with_capacity(attempts.len()));
    let mut play_one = |attempt: &Attempt| {
        puzzle.play_in_session(&mut head.state, *attempt).map(|accepted| played.push(accepted))
    };
    let refusal = attempts.iter().try_for_each(&mut play_one).err();
    if played.is_empty() {
        let no_moves = || Error::invalid("moves is empty; send at least one");
        return refusal.map(Decision::Refuse).ok_or_else(no_moves);
    }

    let count = played.len() as u64;
    if head.standing.moves == 0 {
        head.tries.begin(head.written_at);
    }
    head.standing = Standing { top: head.revision, moves: head.standing.moves + count };
    if head.state.position == *puzzle.goal() {
        head.tries.win(head.revision, head.standing.moves, head.written_at);
    }
    head.logged += count;
    match head.logged <= MOVES_PER_SESSION {
        true => Ok(Decision::Append(Arc::new(Revision { played, ..next }), refusal)),
        false => Err(Error::SessionLogFull),
    }
}

/// The session after its first `moves` standing moves.
fn go_back(puzzle: &Puzzle, moves: u64, facts: &Facts) -> Result<(State, Standing), Error> {
    if moves == 0 {
        return Ok((puzzle.start_state(), Standing::default()));
    }
    let holds_it =
        |entry: &&Revision| (entry.below().moves + 1..=entry.head.standing.moves).contains(&moves);
    let entry = facts.last_kept.as_ref().filter(holds_it);
    let entry =
        entry.ok_or_else(|| Error::damaged(format_args!("move {moves} is not in the log")))?;

    let kept = (moves - entry.below().moves) as usize;
    let mut position = entry.head.state.position;
    for played in entry.played.iter_from(kept).rev() {
        position.replay(played.step().reversed());
    }
    let state = State { position, last_move: entry.played.get(kept - 1) };
    Ok((state, Standing { top: entry.head.revision, moves }))
}

#[cfg(test)]
mod tests;
