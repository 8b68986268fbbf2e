//! Random starts.
//!
//! A seed names the same start in every release, so nothing here may change, and the generator
//! is not left to a library that could.

use crate::piece::Peg;
use crate::position::Position;

/// Draws a peg for each disk, from the largest down, again until the result is not `goal`.
pub(crate) fn scramble(seed: u64, goal: &Position) -> Position {
    let mut state = seed;
    let mut position = *goal;
    while position == *goal {
        for disk in (1..=goal.disks()).rev() {
            let number = split_mix_64(&mut state) % u64::from(goal.pegs()) + 1;
            position.gather(disk, Peg::new(number as u32).expect("at most the last peg"));
        }
    }
    position
}

pub(crate) fn split_mix_64(state: &mut u64) -> u64 {
    *state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let mut mixed = *state;
    mixed = (mixed ^ (mixed >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ (mixed >> 31)
}
