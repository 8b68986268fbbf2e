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
mod tables;
mod three_pegs;
mod too_large;
mod towers;
pub mod trace;

pub use algorithm::Algorithm;
pub use distance::{Certainty, Distance};
pub use error::SolveError;
pub use guide::Guide;
pub use solution::{Moves, Solution};
pub use tables::Tables;
pub use too_large::TooLarge;
pub(crate) use towers::Towers;
