//! The four textbook solvers, written to be read. Each is lazy, in memory that grows with the
//! disks and not with the moves.

pub(super) mod recursive;
pub(super) mod recursive_adjacent;
pub(super) mod task_stack;
pub(super) mod three_stacks;

use crate::piece::Move;

type Lazy = Box<dyn Iterator<Item = Move> + Send>;

/// Puts off a recursive call until its first move is wanted.
fn later(call: impl FnOnce() -> Lazy + Send) -> impl Iterator<Item = Move> + Send {
    std::iter::once_with(call).flatten()
}
