//! Adjacent rules, end peg to end peg, with no plan at all.
//!
//! Of the four steps between neighbours, small-on-large allows one between the left pair of pegs
//! and one between the right pair. No-reverse forbids the pair just used, which leaves one move.

use crate::piece::{Move, Peg};

const STEPS: [(Peg, Peg); 4] =
    [(Peg::A, Peg::B), (Peg::B, Peg::A), (Peg::B, Peg::C), (Peg::C, Peg::B)];

/// Plays the only move there is until none is left, which is when the tower is at the far end.
pub fn solve(disks: u8, start: Peg) -> impl Iterator<Item = Move> {
    let mut stacks: [Vec<u8>; 3] = Default::default();
    stacks[start.index()].extend((1..=disks).rev());
    let mut last = None;

    std::iter::from_fn(move || {
        let (from, to) = STEPS.into_iter().find(|&(from, to)| {
            let small_on_large = match (stacks[from.index()].last(), stacks[to.index()].last()) {
                (Some(disk), Some(below)) => disk < below,
                (disk, _) => disk.is_some(),
            };
            small_on_large && last != Some((to, from))
        })?;
        let disk = stacks[from.index()].pop()?;
        stacks[to.index()].push(disk);
        last = Some((from, to));
        Some(Move::new(disk, from, to))
    })
}
