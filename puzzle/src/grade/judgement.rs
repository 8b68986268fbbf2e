//! What the referee makes of moves that could be read.

use crate::check::{Outcome, Verdict};
use crate::notation::MoveList;
use crate::position::Position;
use crate::referee::Reason;
use crate::solve::Certainty;

/// A [`Verdict`] in the form that travels between a server and its clients.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Judgement {
    /// How the list ends.
    pub outcome: Outcome,
    /// How many moves were legal before any refusal.
    pub accepted: u64,
    /// The first illegal move.
    pub refusal: Option<RefusedMove>,
    /// The position after the accepted moves.
    pub position: Position,
    /// The fewest moves from the start, if there is a way and it is known.
    pub optimal: Option<u128>,
    /// How far `optimal` can be trusted.
    pub optimal_certainty: Certainty,
    /// The fewest moves from `position`, if there is a way and it is known.
    pub remaining: Option<u128>,
    /// The first accepted move, from 1, that did not bring the goal one nearer.
    pub first_detour: Option<u64>,
    /// How far `remaining` and `first_detour` can be trusted.
    pub certainty: Certainty,
}

/// An illegal move, and why it is.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct RefusedMove {
    /// Which move, from 1.
    pub index: u64,
    /// Why, for programs.
    pub reason: Reason,
    /// Why, for people.
    pub message: String,
    /// Its line in the text, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
}

impl From<Verdict> for Judgement {
    fn from(verdict: Verdict) -> Self {
        let index = verdict.accepted.saturating_add(1);
        Self {
            outcome: verdict.outcome,
            accepted: verdict.accepted,
            refusal: verdict.refusal.map(|refusal| RefusedMove {
                index,
                reason: refusal.reason(),
                message: refusal.to_string(),
                line: None,
            }),
            position: verdict.state.position,
            optimal: verdict.optimal.moves(),
            optimal_certainty: verdict.optimal.certainty(),
            remaining: verdict.remaining.moves(),
            first_detour: verdict.first_detour,
            certainty: verdict.certainty,
        }
    }
}

impl Judgement {
    /// Whether it is solved in no more moves than the best way that is known.
    pub fn is_shortest(&self) -> bool {
        self.outcome == Outcome::Solved
            && self.optimal.is_some_and(|optimal| u128::from(self.accepted) <= optimal)
    }

    /// A reward from 0 to 1. Any solution beats any other list, and 1 is a shortest one.
    pub fn score(&self) -> f64 {
        let share =
            |part: u128, whole: u128| if part >= whole { 1.0 } else { part as f64 / whole as f64 };
        // Subtracting first keeps one move's worth of progress, even among 2^64.
        let progress = match self.optimal.zip(self.remaining) {
            Some((optimal @ 1.., remaining)) => share(optimal.saturating_sub(remaining), optimal),
            _ => 0.0,
        };
        match self.outcome {
            Outcome::Solved => {
                0.5 + 0.5 * self.optimal.map_or(0.0, |optimal| share(optimal, self.accepted.into()))
            }
            Outcome::Unfinished => 0.4 * progress,
            Outcome::Illegal => 0.2 * progress,
        }
    }

    /// One judgement from those of `moves` against each goal that would do. The nearest counts.
    pub(super) fn of_nearest(each: Vec<Self>, moves: &MoveList) -> Option<Self> {
        let unknown_last = |count: Option<u128>| (count.is_none(), count);
        let optimal =
            each.iter().map(|one| one.optimal).min_by_key(|count| unknown_last(*count))?;
        let shortest = || each.iter().filter(|one| one.optimal == optimal);
        // A move wastes a step only once it has left the shortest way to every nearest goal.
        let first_detour =
            shortest().map(|one| one.first_detour).max_by_key(|index| (index.is_none(), *index))?;
        let optimal_certainty = shortest().next()?.optimal_certainty;
        let mut nearest = each.into_iter().min_by_key(|one| unknown_last(one.remaining))?;
        if let Some(refusal) = &mut nearest.refusal {
            refusal.line = moves.line_of(refusal.index);
        }
        Some(Self { optimal, optimal_certainty, first_detour, ..nearest })
    }
}
