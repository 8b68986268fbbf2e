//! The Tower of Hanoi: positions, rules, a referee, exact solvers and notation.
//!
//! There is no I/O, no async and no protobuf here.
//!
//! ```
//! use hanoi_puzzle::{Attempt, Distance, Reason, Spec, Tables};
//!
//! let puzzle = Spec::default().resolve()?;
//! let guide = Tables::default().guide(&puzzle);
//! let mut state = puzzle.start_state();
//!
//! puzzle.play(&mut state, Attempt::between(1, 2))?;
//! assert_eq!(guide.remaining(&state), Distance::Exact(7));
//!
//! let refusal = puzzle.play(&mut state, Attempt::between(2, 1)).unwrap_err();
//! assert_eq!(refusal.reason(), Reason::ReversesLastMove);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod board;
mod check;
pub mod grade;
pub mod mark;
pub mod notation;
mod piece;
mod position;
mod puzzle;
pub mod record;
mod referee;
pub mod report;
mod rules;
mod samples;
mod scramble;
mod settings;
mod solve;
mod spec;
pub mod spreadsheet;
mod state;
pub mod tasks;
pub mod text;

pub use check::{Checker, Outcome, Verdict};
pub use piece::{Disk, MAX_DISKS, MAX_PEGS, Move, Peg, PegError, Step};
pub use position::{Position, PositionError};
pub use puzzle::Puzzle;
pub use referee::{Attempt, Reason, Refusal};
pub use rules::Rules;
pub use settings::{Settings, SettingsError};
pub use solve::{
    Algorithm, Certainty, Distance, Guide, Moves, Solution, SolveError, Tables, TooLarge, trace,
};
pub use spec::{Spec, SpecError};
pub use state::State;
