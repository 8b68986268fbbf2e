//! Why a solver has no moves to give.

use super::algorithm::{Algorithm, join_with_or};
use super::too_large::TooLarge;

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
    #[error("{asked} serves only {}{}", asked.scope(), which_to_use(able))]
    NotServed {
        /// The algorithm asked for.
        asked: Algorithm,
        /// Those that serve the puzzle. None does from a state of another puzzle.
        able: Vec<Algorithm>,
    },
    /// The algorithm can only start from the first move.
    #[error("{0} cannot seek: it finds each move from the one before; use auto to skip moves")]
    CannotSeek(Algorithm),
}

fn which_to_use(able: &[Algorithm]) -> String {
    match able {
        [] => String::new(),
        able => format!("; for this puzzle use {}", join_with_or(able)),
    }
}
