//! Doubt: where the board shows that the text may have been misread.
//!
//! Doubt can only refuse. A reading is never preferred for its verdict, since that is how a faulty
//! program, or a reply that tries everything, would pass.

mod answer;
mod reading;

pub use self::answer::{settle_reply, settle_strict};
use self::reading::Guesses;
use super::bind::{Binder, Bound};
use super::find::RawList;
use super::{Cause, Entry, RawMove, ReadError, Replay};
use crate::samples::rule;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Ending {
    Solved,
    Unfinished,
    Illegal,
    Unreadable,
}

/// How a list plays.
#[derive(Clone, Copy)]
struct Play {
    ending: Ending,
    accepted: usize,
}

impl Play {
    fn of(bound: &Bound, binder: &Binder) -> Self {
        let replay = Replay::of(binder.puzzle, bound.entries.iter().map(Entry::attempt));
        let ending = match (&bound.error, replay.refusal) {
            (Some(_), _) => Ending::Unreadable,
            (_, Some(_)) => Ending::Illegal,
            _ if replay.solves(binder.puzzle, binder.options.to_any) => Ending::Solved,
            _ => Ending::Unfinished,
        };
        Self { ending, accepted: replay.accepted }
    }

    fn of_moves(moves: Vec<RawMove>, binder: &Binder) -> Self {
        Self::of(&binder.bind(RawList { moves, ..RawList::default() }), binder)
    }

    fn solves(self) -> bool {
        self.ending == Ending::Solved
    }

    /// Whether `moves`, which play so, play better with `more` put in after the first `after`.
    fn needs(self, moves: &[RawMove], after: usize, more: &[RawMove], binder: &Binder) -> bool {
        if self.solves() || more.is_empty() || after > self.accepted {
            return false;
        }
        let (before, rest) = moves.split_at(after.min(moves.len()));
        let with = Self::of_moves([before, more, rest].concat(), binder);
        let gained = with.accepted.checked_sub(self.accepted + more.len());
        with.solves() || gained > Some(0) || gained.is_some() && rest.is_empty()
    }
}

/// Binds `list`, and refuses it if the board casts doubt on how it was read.
pub fn settle(list: RawList, binder: &Binder) -> Bound {
    let (guesses, is_open) = (Guesses::of(&list.moves), list.is_open);
    let mut bound = binder.bind(list);
    if let Err(error) = guesses.check(&bound, binder) {
        return error.into();
    }
    let is_open = is_open && rule("bracket-never-closes");
    if is_open && Play::of(&bound, binder).ending == Ending::Unfinished {
        let line = bound.entries.last().map(|last| last.line);
        bound.error = Some(ReadError { line, ..Cause::CutOff.into() });
    }
    bound
}
