//! Looking inside a named solver as it runs.
//!
//! ```
//! use hanoi_puzzle::trace::{SolverState, Trace};
//! use hanoi_puzzle::{Algorithm, Spec};
//!
//! let mut trace = Trace::new(Algorithm::Recursive, &Spec::default().resolve()?)?;
//! let Some((first, SolverState::Calls(calls))) = trace.next() else { panic!() };
//! assert_eq!(first.to_string(), "Move disk 1 from A to C");
//! assert_eq!(calls.iter().map(|call| call.disks).collect::<Vec<_>>(), [3, 2, 1]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod code;
mod steps;
mod tree;
mod words;

use std::fmt;

pub use self::code::Code;
pub use self::steps::{SolverStep, StepKind, Steps};
pub use self::tree::{CallTree, MOST_TREE_MOVES, TreeNode};
pub use self::words::{StateRow, step_verdict};
use super::algorithm::{Algorithm, join_with_or};
use super::named::Solver;
pub use super::named::call_stack::Call;
pub use super::named::task_stack::Subtask;
use super::named::three_stacks::STEPS;
use crate::piece::{Move, Step};
use crate::puzzle::Puzzle;
use crate::referee::Refusal;

/// Moves that are passed over go in batches of this many, which bounds the memory.
const SKIPPED_AT_ONCE: usize = 1 << 16;

/// What a solver holds at the moment that it makes a move.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SolverState {
    /// `recursive`: the calls under way, outermost first. The last one makes the move.
    Calls(Vec<Call>),
    /// `task-stack`.
    Tasks {
        /// The task that was on top: the move itself, or a range that was split to find it.
        taken: Subtask,
        /// The tasks that wait, from the bottom of the stack up.
        waiting: Vec<Subtask>,
    },
    /// `three-stacks`: each step between neighbours, and for all but the move, the rule against it.
    Steps([(Step, Option<Refusal>); 4]),
}

/// The moves of a named solver, each with the solver's state. They are made as they are read.
#[derive(Clone, Debug)]
pub struct Trace(Solver);

/// The algorithm has no state to show for this puzzle.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct TraceError {
    /// The algorithm asked for.
    pub asked: Algorithm,
    /// Those that can be traced on the puzzle. There may be none.
    pub able: Vec<Algorithm>,
}

impl fmt::Display for TraceError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.asked {
            Algorithm::Auto => write!(f, "auto has no steps to show")?,
            asked => write!(f, "{asked} serves only {}", asked.scope())?,
        }
        match self.able.as_slice() {
            [] => write!(f, "; no textbook algorithm serves this puzzle"),
            able => write!(f, "; for this puzzle use {}", join_with_or(able)),
        }
    }
}

impl Trace {
    /// Starts the same solver that [`Algorithm::run`] does.
    pub fn new(algorithm: Algorithm, puzzle: &Puzzle) -> Result<Self, TraceError> {
        Solver::new(algorithm, puzzle).map(Self).ok_or_else(|| {
            let serves = |other: &Algorithm| Solver::new(*other, puzzle).is_some();
            TraceError {
                asked: algorithm,
                able: Algorithm::ALL.into_iter().filter(serves).collect(),
            }
        })
    }

    /// The next `count` moves, or all that are left, without their states.
    pub fn moves(&mut self, count: usize) -> Vec<Move> {
        let mut moves = Vec::new();
        self.0.advance(count, |played| moves.push(played));
        moves
    }
}

impl Iterator for Trace {
    type Item = (Move, SolverState);

    fn next(&mut self) -> Option<Self::Item> {
        Some(match &mut self.0 {
            Solver::Recursive(solver) => {
                (*solver.resume(1).first()?, SolverState::Calls(solver.calls().to_vec()))
            }
            Solver::TaskStack(solver) => {
                let taken = *solver.waiting.last()?;
                (solver.next()?, SolverState::Tasks { taken, waiting: solver.waiting.clone() })
            }
            Solver::ThreeStacks(solver) => {
                let steps = STEPS.map(|step| (step, solver.consider(step).err()));
                (solver.next()?, SolverState::Steps(steps))
            }
        })
    }

    /// Runs at the solver's full speed over the moves before.
    fn nth(&mut self, mut skip: usize) -> Option<Self::Item> {
        while skip > 0 {
            let batch = skip.min(SKIPPED_AT_ONCE);
            if self.moves(batch).len() < batch {
                return None;
            }
            skip -= batch;
        }
        self.next()
    }
}
