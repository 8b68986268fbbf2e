//! Pictures, as SVG. Each is a pure function of what it shows.

mod board;
mod graph;
mod sheet;
#[cfg(test)]
mod tests;
mod timeline;
mod tree;

pub use self::board::{animation, board};
pub use self::graph::{MOST_GRAPH_DISKS, Routes, graph};
pub use self::timeline::MOST_ANIMATED_MOVES;
pub use self::tree::tree;
