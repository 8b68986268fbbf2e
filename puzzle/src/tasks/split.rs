//! A fixed division of all puzzles into a training set and a test set.

use super::shuffle::fixed_hash;
use crate::position::Position;

/// One puzzle in this many is for testing.
const TEST_SHARE: u64 = 5;

/// Which side a puzzle is on depends only on its start and goal, and not on the pegs' names.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString, strum::VariantNames,
)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Split {
    /// About four fifths of all puzzles.
    Train,
    /// The rest.
    Test,
}

impl Split {
    pub(super) fn of(start: &Position, goal: &Position) -> Self {
        let mut pegs: Vec<(u64, u64)> = start.stacks().into_iter().zip(goal.stacks()).collect();
        pegs.sort_unstable();
        match fixed_hash(pegs.into_iter().flat_map(|(start, goal)| [start, goal])) % TEST_SHARE {
            0 => Self::Test,
            _ => Self::Train,
        }
    }
}
