//! Distances and shortest solutions.

mod algorithm;
mod distance;
mod error;
mod frame_stewart;
mod guide;
mod named;
mod run;
mod solution;
mod table;
mod three_pegs;
mod towers;
pub mod trace;

pub use algorithm::Algorithm;
pub use distance::{Certainty, Distance};
pub use error::SolveError;
pub use guide::Guide;
pub use solution::{Moves, Solution};
pub use table::{Tables, TooLarge};
pub(crate) use towers::Towers;
