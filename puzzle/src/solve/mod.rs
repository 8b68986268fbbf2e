//! Distances and shortest solutions.

mod algorithm;
mod distance;
mod frame_stewart;
mod guide;
mod named;
mod solution;
mod table;
mod three_pegs;
mod towers;

pub use algorithm::{Algorithm, SolveError};
pub use distance::{Certainty, Distance};
pub use guide::Guide;
pub use solution::{Moves, Solution};
pub use table::{Tables, TooLarge};
pub(crate) use towers::Towers;
