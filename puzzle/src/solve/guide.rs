//! Distances and solutions under a puzzle's own rules, no-reverse included.

use std::sync::Arc;

use super::algorithm::Algorithm;
use super::distance::Distance;
use super::error::SolveError;
use super::frame_stewart;
use super::solution::Solution;
use super::table::Table;
use super::three_pegs::Planner;
use super::too_large::TooLarge;
use super::towers::{Leg, Towers};
use crate::piece::{Move, Peg};
use crate::position::Position;
use crate::puzzle::Puzzle;
use crate::state::State;

/// The most that no-reverse can cost. Under classic rules disk 1 can always go round three pegs
/// and come home, after which the reverse is allowed. Under adjacent rules the positions form
/// one line, so there is no way round at any price. Cyclic rules have no reverse to forbid.
const LONGEST_WAY_ROUND: u128 = 3;

/// Knows how far any state of one puzzle is from the goal. [`Tables`](crate::Tables) makes one.
#[derive(Clone, Debug)]
pub struct Guide {
    puzzle: Puzzle,
    table: Option<Arc<Table>>,
}

impl Guide {
    pub(super) fn new(puzzle: Puzzle, table: Option<Arc<Table>>) -> Self {
        Self { puzzle, table }
    }

    /// A guide that costs nothing to make. On four pegs or more it knows only towers.
    pub fn without_table(puzzle: &Puzzle) -> Self {
        Self::new(*puzzle, None)
    }

    /// A guide for a puzzle of the same size, which may have another start and goal.
    pub(crate) fn for_puzzle(&self, puzzle: &Puzzle) -> Self {
        Self::new(*puzzle, self.table.clone())
    }

    /// The puzzle that this guides.
    pub fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    /// The fewest moves from the start.
    pub fn optimal(&self) -> Distance {
        self.remaining(&self.puzzle.start)
    }

    /// The fewest moves from `state` that the referee would accept.
    ///
    /// It is unknown for a state with other pegs or disks than the puzzle.
    pub fn remaining(&self, state: &State) -> Distance {
        match self.way(state) {
            Ok(way) if self.is_proven(way.length) => Distance::Exact(way.length),
            Ok(way) => Distance::Presumed(way.length),
            Err(SolveError::DeadEnd) => Distance::DeadEnd,
            Err(_) => Distance::Unknown,
        }
    }

    /// A shortest solution from `state`: always the same one.
    pub fn solve(&self, state: &State) -> Result<Solution, SolveError> {
        let Way { round, length } = self.way(state)?;
        let clear = round.iter().fold(*state, |state, played| state.after(*played));
        let mut legs: Vec<Leg> = round.into_iter().map(Leg::Move).collect();
        if self.puzzle.pegs() == 3 {
            legs.extend(Planner::new(self.puzzle.rules, &clear.position, &self.puzzle.goal).legs());
        } else {
            legs.extend(self.moves_on_many_pegs(clear).into_iter().map(Leg::Move));
        }
        Ok(Solution::new(self.puzzle.rules, state.position, legs, length, self.is_proven(length)))
    }

    pub(crate) fn knows_every_position(&self) -> bool {
        (self.puzzle.pegs() == 3 || self.table.is_some()) && self.puzzle.fits(self.puzzle.start())
    }

    /// Past four pegs, Frame–Stewart is proven only where a table has confirmed it.
    fn is_proven(&self, length: u128) -> bool {
        let (pegs, disks) = (self.puzzle.pegs(), self.puzzle.disks());
        length == 0 || pegs <= 4 || TooLarge::check(pegs, disks).is_ok()
    }

    fn way(&self, state: &State) -> Result<Way, SolveError> {
        if !self.puzzle.fits(&state.position) {
            return Err(SolveError::NotServed { asked: Algorithm::Auto, able: Vec::new() });
        }
        let free = self.free_distance(&state.position).ok_or(TooLarge::of(&self.puzzle))?;
        let mut round = Vec::new();
        // From a tower on many pegs, Frame–Stewart has a choice of first moves.
        let has_choice = self.puzzle.pegs() > 3
            && self.puzzle.disks() > 1
            && state.position.tower_peg().is_some();
        let length = (free..=free + LONGEST_WAY_ROUND)
            .find(|budget| has_choice || self.search(state, free, *budget, &mut round))
            .ok_or(SolveError::DeadEnd)?;
        Ok(Way { round, length })
    }

    /// Looks for moves, kept in `round`, to a state where no-reverse is no longer in the way, such
    /// that the goal is at most `budget` from `state`, whose free distance is `free`.
    fn search(&self, state: &State, free: u128, budget: u128, round: &mut Vec<Move>) -> bool {
        if free > budget {
            return false;
        }
        if !self.reverse_is_shortest(state, free) {
            return true;
        }
        self.puzzle.legal_moves(state).any(|played| {
            let next = state.after(played);
            round.push(played);
            let free = self.free_distance(&next.position);
            let found = free.is_some_and(|free| self.search(&next, free, budget - 1, round));
            if !found {
                round.pop();
            }
            found
        })
    }

    /// Whether some shortest way starts with the one move that no-reverse forbids.
    fn reverse_is_shortest(&self, state: &State, free: u128) -> bool {
        let Some(last) = state.last_move else { return false };
        if self.puzzle.allow_reverse || !self.puzzle.rules.permits(last.to, last.from) {
            return false;
        }
        let mut before = state.position;
        before.replay(last.step().reversed());
        self.free_distance(&before).is_some_and(|distance| distance < free)
    }

    /// The distance with reverses allowed.
    fn free_distance(&self, position: &Position) -> Option<u128> {
        let (puzzle, goal) = (&self.puzzle, &self.puzzle.goal);
        if puzzle.pegs() == 3 {
            Some(match position.tower_peg().zip(goal.tower_peg()) {
                Some((from, to)) => Towers::of(puzzle.rules).transfer(puzzle.disks(), from, to),
                None => Planner::new(puzzle.rules, position, goal).distance(),
            })
        } else if let Some(table) = &self.table {
            Some(table.distance(position, self.goal_peg()))
        } else if position == goal {
            Some(0)
        } else {
            position.tower_peg().map(|_| frame_stewart::length(puzzle.pegs(), puzzle.disks()))
        }
    }

    fn moves_on_many_pegs(&self, mut state: State) -> Vec<Move> {
        let (puzzle, goal) = (&self.puzzle, self.goal_peg());
        if let Some(from) = state.position.tower_peg().filter(|from| *from != goal) {
            let avoided = state.last_move.map(|last| last.from);
            return frame_stewart::moves(puzzle.pegs(), puzzle.disks(), from, goal, avoided);
        }
        let downhill = || {
            let here = self.free_distance(&state.position);
            let nearer = |played: &Move| self.free_distance(&state.after(*played).position) < here;
            let best = puzzle.legal_moves(&state).filter(|_| here != Some(0)).find(nearer)?;
            state = state.after(best);
            Some(best)
        };
        std::iter::from_fn(downhill).collect()
    }

    fn goal_peg(&self) -> Peg {
        self.puzzle.goal.peg_of(1)
    }
}

struct Way {
    /// The first moves, which get round the no-reverse rule. Any shortest way may follow them.
    round: Vec<Move>,
    length: u128,
}
