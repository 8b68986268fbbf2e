//! Classic rules, by recursion.

use std::iter::{empty, once};

use super::{Lazy, later};
use crate::piece::{Move, Peg};

/// Moves the smaller disks aside, then the largest, then the smaller ones on top of it.
pub fn solve(disks: u8, from: Peg, to: Peg) -> Lazy {
    if disks == 0 {
        return Box::new(empty());
    }
    let spare = from.third(to);
    Box::new(
        later(move || solve(disks - 1, from, spare))
            .chain(once(Move::new(disks, from, to)))
            .chain(later(move || solve(disks - 1, spare, to))),
    )
}
