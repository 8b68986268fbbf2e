//! Classic rules, with an explicit stack in place of recursion.

use crate::piece::{Move, Peg};

/// Disks `smallest` to `largest` are still to go from one peg to another.
struct Task {
    smallest: u8,
    largest: u8,
    from: Peg,
    to: Peg,
}

/// Splits the top task in three until it is a single disk, which is the next move.
pub fn solve(disks: u8, from: Peg, to: Peg) -> impl Iterator<Item = Move> {
    let mut tasks = Vec::new();
    if disks > 0 {
        tasks.push(Task { smallest: 1, largest: disks, from, to });
    }
    std::iter::from_fn(move || {
        loop {
            let Task { smallest, largest, from, to } = tasks.pop()?;
            if smallest == largest {
                return Some(Move::new(largest, from, to));
            }
            // What is pushed last is done first.
            let spare = from.third(to);
            tasks.push(Task { smallest, largest: largest - 1, from: spare, to });
            tasks.push(Task { smallest: largest, largest, from, to });
            tasks.push(Task { smallest, largest: largest - 1, from, to: spare });
        }
    })
}
