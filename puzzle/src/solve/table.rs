//! Exact distances to a tower on four pegs or more, by breadth-first search.

use std::cmp::Reverse;
use std::fmt;

use crate::piece::Peg;
use crate::position::Position;
use crate::puzzle::Puzzle;
use crate::rules::Rules;
use crate::state::State;

/// The distance from every position to a tower. It also serves every smaller number of disks.
pub(super) struct Table {
    pub disks: u8,
    /// For a set of disks, the sum of `pegs ^ (disk - 1)`.
    weights: Vec<u32>,
    /// The distance plus one, by [`index`](Self::index). Zero where no position has that index.
    entries: Vec<u8>,
}

impl Table {
    pub fn build(pegs: u8, disks: u8) -> Self {
        let weight = |set: u32| {
            (0..disks).map(|bit| (set >> bit & 1) * u32::from(pegs).pow(bit.into())).sum()
        };
        let mut table = Self {
            disks,
            weights: (0..1 << disks).map(weight).collect(),
            entries: vec![0; usize::from(pegs).pow(disks.into())],
        };
        let goal = Position::tower(pegs, disks, Peg::A);
        let start = State { position: goal, last_move: None };
        let free = Puzzle { rules: Rules::Classic, allow_reverse: true, start, goal };

        let mut frontier = vec![start];
        let mut entry = 1;
        table.entries[0] = entry;
        while !frontier.is_empty() {
            entry += 1;
            for state in std::mem::take(&mut frontier) {
                free.legal_moves(&state).for_each(|played| {
                    let next = state.after(played);
                    let index = table.index(&next.position, Peg::A);
                    if table.entries[index] == 0 {
                        table.entries[index] = entry;
                        frontier.push(next);
                    }
                });
            }
        }
        table
    }

    pub fn distance(&self, position: &Position, goal: Peg) -> u128 {
        u128::from(self.entries[self.index(position, goal)] - 1)
    }

    /// A number in base `pegs`, a digit for each disk. The goal peg is digit 0. The others are
    /// interchangeable, so they are ranked by their largest disk, and one of each kind is searched.
    fn index(&self, position: &Position, goal: Peg) -> usize {
        let mut stacks = position.stacks();
        stacks.swap(0, goal.index());
        let others = &mut stacks[1..usize::from(position.pegs())];
        others.sort_unstable_by_key(|stack| Reverse(*stack));
        let digits = (1..).zip(others).map(|(rank, stack)| rank * self.weights[*stack as usize]);
        digits.sum::<u32>() as usize
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Table").field("disks", &self.disks).finish_non_exhaustive()
    }
}
