//! Classic rules, by recursion.

use super::call_stack::{CallStack, Paused};
use crate::piece::Peg;

/// Moves the smaller disks aside, then the largest, then the smaller ones on top of it.
pub fn solve(stack: &mut CallStack, disks: u8, from: Peg, to: Peg) -> Result<(), Paused> {
    if disks == 0 {
        return Ok(());
    }
    let spare = from.third(to);
    stack.call(solve, disks - 1, from, spare)?;
    stack.play(disks, from, to)?;
    stack.call(solve, disks - 1, spare, to)
}
