//! The limit on the size of a table.

use crate::puzzle::Puzzle;

const MAX_POSITIONS: u64 = 1 << 24;

/// A puzzle on four pegs or more with too many positions for a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "on {pegs} pegs, a position other than a tower can be solved for up to {} disks \
     (the limit is 2^24 positions), and this puzzle has {disks}",
    most_disks(*pegs)
)]
pub struct TooLarge {
    pegs: u8,
    disks: u8,
}

fn most_disks(pegs: u8) -> u8 {
    MAX_POSITIONS.ilog(pegs.into()) as u8
}

impl TooLarge {
    pub(crate) fn check(pegs: u8, disks: u8) -> Result<(), Self> {
        match pegs == 3 || disks <= most_disks(pegs) {
            true => Ok(()),
            false => Err(Self { pegs, disks }),
        }
    }

    pub(super) fn of(puzzle: &Puzzle) -> Self {
        Self { pegs: puzzle.pegs(), disks: puzzle.disks() }
    }
}
