//! The four textbook solvers, written to be read. Each is lazy, in memory that grows with the
//! disks and not with the moves.

pub(super) mod call_stack;
mod recursive;
mod recursive_adjacent;
pub(super) mod task_stack;
pub(super) mod three_stacks;

use self::call_stack::Recursion;
use self::task_stack::TaskStack;
use self::three_stacks::ThreeStacks;
use super::algorithm::Algorithm;
use crate::piece::{Move, Peg};
use crate::puzzle::Puzzle;
use crate::rules::Rules;

/// One of them, part of the way through a puzzle.
#[derive(Clone, Debug)]
pub(super) enum Solver {
    Recursive(Recursion),
    TaskStack(TaskStack),
    ThreeStacks(ThreeStacks),
}

impl Solver {
    /// The solver of this name, if it serves the puzzle.
    pub fn new(algorithm: Algorithm, puzzle: &Puzzle) -> Option<Self> {
        let start = Some(puzzle.start()).filter(|start| start.pegs() == 3 && puzzle.fits(start))?;
        let from = start.tower_peg()?;
        let to = puzzle.goal.tower_peg()?;
        let disks = if from == to { 0 } else { puzzle.disks() };
        let end_to_end = from != to && from.third(to) == Peg::B;
        let solver = match (algorithm, puzzle.rules) {
            (Algorithm::Recursive, Rules::Classic) => {
                Self::Recursive(Recursion::new(recursive::solve, disks, from, to))
            }
            (Algorithm::Recursive, Rules::Adjacent) => {
                Self::Recursive(Recursion::new(recursive_adjacent::solve, disks, from, to))
            }
            (Algorithm::TaskStack, Rules::Classic) => {
                Self::TaskStack(TaskStack::new(disks, from, to))
            }
            (Algorithm::ThreeStacks, Rules::Adjacent) if end_to_end => {
                Self::ThreeStacks(ThreeStacks::new(disks, from))
            }
            _ => return None,
        };
        // These know nothing of a last move, which may forbid their first.
        let is_legal = |first: Move| puzzle.judge(&puzzle.start, first.into()).is_ok();
        solver.clone().next_move().is_none_or(is_legal).then_some(solver)
    }

    /// Makes the next `count` moves, or all that are left.
    pub fn advance(&mut self, count: usize, each: impl FnMut(Move)) {
        match self {
            Self::Recursive(solver) => solver.resume(count).iter().copied().for_each(each),
            Self::TaskStack(solver) => solver.take(count).for_each(each),
            Self::ThreeStacks(solver) => solver.take(count).for_each(each),
        }
    }

    pub fn next_move(&mut self) -> Option<Move> {
        let mut next = None;
        self.advance(1, |played| next = Some(played));
        next
    }
}
