//! Adjacent rules, by recursion.

use std::iter::{empty, once};

use super::{Lazy, later};
use crate::piece::{Move, Peg};

/// Moves a tower, with every disk passing through the middle peg.
pub fn solve(disks: u8, from: Peg, to: Peg) -> Lazy {
    if disks == 0 {
        return Box::new(empty());
    }
    let smaller = move |from, to| later(move || solve(disks - 1, from, to));
    let largest = move |from, to| once(Move::new(disks, from, to));
    let other = from.third(to);

    if other == Peg::B {
        // End to end: the largest disk takes two steps, and the rest get out of the way of each.
        Box::new(
            smaller(from, to)
                .chain(largest(from, Peg::B))
                .chain(smaller(to, from))
                .chain(largest(Peg::B, to))
                .chain(smaller(from, to)),
        )
    } else {
        // To or from the middle: the rest wait on the peg that is neither source nor target.
        Box::new(smaller(from, other).chain(largest(from, to)).chain(smaller(other, to)))
    }
}
