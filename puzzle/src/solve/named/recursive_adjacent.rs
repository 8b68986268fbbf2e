//! Adjacent rules, by recursion.

use super::call_stack::{CallStack, Paused};
use crate::piece::Peg;

/// Moves a tower, with every disk passing through the middle peg.
pub fn solve(stack: &mut CallStack, disks: u8, from: Peg, to: Peg) -> Result<(), Paused> {
    if disks == 0 {
        return Ok(());
    }
    let other = from.third(to);
    if other == Peg::B {
        // End to end: the largest disk takes two steps, and the rest get out of the way of each.
        stack.call(solve, disks - 1, from, to)?;
        stack.play(disks, from, Peg::B)?;
        stack.call(solve, disks - 1, to, from)?;
        stack.play(disks, Peg::B, to)?;
        stack.call(solve, disks - 1, from, to)
    } else {
        // To or from the middle: the rest wait on the peg that is neither source nor target.
        stack.call(solve, disks - 1, from, other)?;
        stack.play(disks, from, to)?;
        stack.call(solve, disks - 1, other, to)
    }
}
