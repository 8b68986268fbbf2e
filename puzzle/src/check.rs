//! Judging a whole list of moves, in constant memory.

use crate::puzzle::Puzzle;
use crate::referee::{Attempt, Refusal};
use crate::solve::{Certainty, Distance, Guide};
use crate::state::State;

/// Moves between looks at the distance. Only a stretch that lost ground is gone through singly.
const STRETCH: usize = 1024;

/// How a list of moves ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Outcome {
    /// Every move is legal, and the last position is the goal.
    Solved,
    /// Every move is legal, and the last position is not the goal.
    Unfinished,
    /// A move was refused.
    Illegal,
}

impl Outcome {
    /// The name in JSON.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// What a [`Checker`] found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    /// How the list ends.
    pub outcome: Outcome,
    /// How many moves were legal before any refusal.
    pub accepted: u64,
    /// Why the move after those was refused.
    pub refusal: Option<Refusal>,
    /// The state after the accepted moves.
    pub state: State,
    /// The fewest moves from the start.
    pub optimal: Distance,
    /// The fewest moves from `state`.
    pub remaining: Distance,
    /// The first accepted move, from 1, that did not bring the goal one nearer.
    pub first_detour: Option<u64>,
    /// How far `remaining` and `first_detour` can be trusted.
    pub certainty: Certainty,
}

/// Takes a list of moves piece by piece, and gives a [`Verdict`].
#[derive(Debug)]
pub struct Checker {
    guide: Guide,
    state: State,
    optimal: Distance,
    accepted: u64,
    refusal: Option<Refusal>,
    first_detour: Option<u64>,
}

impl Checker {
    /// A checker at the start of the guide's puzzle.
    pub fn new(guide: Guide) -> Self {
        Self {
            state: guide.puzzle().start_state(),
            optimal: guide.optimal(),
            guide,
            accepted: 0,
            refusal: None,
            first_detour: None,
        }
    }

    /// The puzzle that the moves are for.
    pub fn puzzle(&self) -> &Puzzle {
        self.guide.puzzle()
    }

    /// Plays the next moves of the list. All after a refusal are ignored.
    pub fn feed(&mut self, attempts: impl IntoIterator<Item = Attempt>) {
        let mut attempts = attempts.into_iter().peekable();
        let mut stretch = Vec::with_capacity(STRETCH);
        while !self.has_refused() && attempts.peek().is_some() {
            let (mut state, before) = (self.state, self.accepted);
            stretch.clear();
            for attempt in attempts.by_ref().take(STRETCH) {
                match self.guide.puzzle().play(&mut self.state, attempt) {
                    Ok(played) => stretch.push(played),
                    Err(refusal) => {
                        self.refusal = Some(refusal);
                        break;
                    }
                }
            }
            self.accepted += stretch.len() as u64;

            let searching = self.first_detour.is_none() && self.guide.knows_every_position();
            if searching && !self.on_course(&self.state, self.accepted) {
                self.first_detour = (before + 1..).zip(&stretch).find_map(|(count, played)| {
                    state = state.after(*played);
                    (!self.on_course(&state, count)).then_some(count)
                });
            }
        }
    }

    /// Whether a move has been refused, so that the rest of the list does not matter.
    pub fn has_refused(&self) -> bool {
        self.refusal.is_some()
    }

    /// The verdict on the moves so far.
    pub fn verdict(&self) -> Verdict {
        let remaining = self.guide.remaining(&self.state);
        let certainty = if self.guide.knows_every_position() {
            Certainty::Exact
        } else if self.on_course(&self.state, self.accepted) {
            self.optimal.certainty().max(remaining.certainty())
        } else {
            // There may be a detour, and there is no telling where.
            Certainty::Unknown
        };
        let outcome = match (self.refusal, self.guide.puzzle().is_solved(&self.state)) {
            (Some(_), _) => Outcome::Illegal,
            (None, true) => Outcome::Solved,
            (None, false) => Outcome::Unfinished,
        };
        Verdict {
            outcome,
            accepted: self.accepted,
            refusal: self.refusal,
            state: self.state,
            optimal: self.optimal,
            remaining,
            first_detour: self.first_detour,
            certainty,
        }
    }

    /// Whether `count` moves gained `count` steps. None gains two, so then each gained one.
    fn on_course(&self, state: &State, count: u64) -> bool {
        let expected = self.optimal.moves().and_then(|all| all.checked_sub(count.into()));
        expected.is_some() && self.guide.remaining(state).moves() == expected
    }
}
