//! Choosing a solver by name.

use std::fmt;

use super::guide::Guide;
use super::named::{recursive, recursive_adjacent, task_stack, three_stacks};
use super::solution::Moves;
use super::table::TooLarge;
use crate::piece::Peg;
use crate::position::Position;
use crate::puzzle::Puzzle;
use crate::rules::Rules;

/// A way to find a solution.
///
/// Where a named algorithm serves a puzzle there is only one shortest solution, so all agree.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Algorithm {
    /// The fastest way, for every puzzle. The only one that can seek.
    #[default]
    Auto,
    /// Moves the smaller disks aside, by recursion.
    Recursive,
    /// The same plan, with an explicit stack of ranges of disks.
    TaskStack,
    /// No plan: at each step, the one move that the rules leave.
    ThreeStacks,
}

/// Why there are no moves to give.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SolveError {
    /// The no-reverse rule leaves no way to the goal.
    #[error("this is a dead end: every way to the goal reverses the last move; undo leads out")]
    DeadEnd,
    /// The position needs a table that would be too large.
    #[error(transparent)]
    TooLarge(#[from] TooLarge),
    /// The algorithm is not for this puzzle.
    #[error("{asked} serves only {}; for this puzzle use {}", asked.scope(), either(able))]
    NotServed {
        /// The algorithm asked for.
        asked: Algorithm,
        /// Those that serve the puzzle.
        able: Vec<Algorithm>,
    },
    /// The algorithm can only start from the first move.
    #[error("{0} cannot seek: it finds each move from the one before; use auto to skip moves")]
    CannotSeek(Algorithm),
}

fn either(algorithms: &[Algorithm]) -> String {
    algorithms.iter().map(|algorithm| algorithm.name()).collect::<Vec<_>>().join(" or ")
}

impl Algorithm {
    /// Every algorithm.
    pub const ALL: [Self; 4] = [Self::Auto, Self::Recursive, Self::TaskStack, Self::ThreeStacks];

    /// The name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Recursive => "recursive",
            Self::TaskStack => "task-stack",
            Self::ThreeStacks => "three-stacks",
        }
    }

    fn scope(self) -> &'static str {
        match self {
            Self::Auto => "puzzles",
            Self::Recursive => "tower to tower on 3 pegs under classic or adjacent rules",
            Self::TaskStack => "tower to tower on 3 pegs under classic rules",
            Self::ThreeStacks => "a tower from one end peg to the other under adjacent rules",
        }
    }

    /// The position after the first `skip` moves of the guide's puzzle, and the moves from there.
    pub fn run(self, guide: &Guide, skip: u128) -> Result<(Position, Moves), SolveError> {
        let puzzle = guide.puzzle();
        if self == Self::Auto {
            return Ok(guide.solve(&puzzle.start)?.seek(skip));
        }
        let Some(moves) = self.named_moves(puzzle) else {
            let serves = |other: &Self| *other == Self::Auto || other.named_moves(puzzle).is_some();
            let able = Self::ALL.into_iter().filter(serves).collect();
            return Err(SolveError::NotServed { asked: self, able });
        };
        match skip {
            0 => Ok((*puzzle.start(), moves)),
            _ => Err(SolveError::CannotSeek(self)),
        }
    }

    fn named_moves(self, puzzle: &Puzzle) -> Option<Moves> {
        let from = puzzle.start().tower_peg().filter(|_| puzzle.pegs() == 3)?;
        let to = puzzle.goal.tower_peg()?;
        let disks = if from == to { 0 } else { puzzle.disks() };
        let end_to_end = from != to && from.third(to) == Peg::B;
        let start = || match (self, puzzle.rules) {
            (Self::Recursive, Rules::Classic) => {
                Some(Moves::named(recursive::solve(disks, from, to)))
            }
            (Self::Recursive, Rules::Adjacent) => {
                Some(Moves::named(recursive_adjacent::solve(disks, from, to)))
            }
            (Self::TaskStack, Rules::Classic) => {
                Some(Moves::named(task_stack::solve(disks, from, to)))
            }
            (Self::ThreeStacks, Rules::Adjacent) if end_to_end => {
                Some(Moves::named(three_stacks::solve(disks, from)))
            }
            _ => None,
        };
        // These know nothing of a last move, which may forbid their first.
        let first = start()?.next();
        start()
            .filter(|_| first.is_none_or(|first| puzzle.judge(&puzzle.start, first.into()).is_ok()))
    }
}

impl fmt::Display for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
