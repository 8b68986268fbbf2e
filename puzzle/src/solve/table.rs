//! Exact distances to a tower on four pegs or more, by breadth-first search.

use std::cmp::Reverse;
use std::fmt;
use std::sync::{Arc, PoisonError, RwLock};

use super::guide::Guide;
use crate::piece::{MAX_PEGS, Peg};
use crate::position::Position;
use crate::puzzle::Puzzle;
use crate::referee::State;
use crate::rules::Rules;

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

/// The distance from every position to a tower. It also serves every smaller number of disks.
pub(super) struct Table {
    disks: u8,
    /// For a set of disks, the sum of `pegs ^ (disk - 1)`.
    weights: Vec<u32>,
    /// The distance plus one, by [`index`](Self::index). Zero where no position has that index.
    entries: Vec<u8>,
}

impl Table {
    fn build(pegs: u8, disks: u8) -> Self {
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

/// The largest table built so far for each number of pegs, and the way to get a [`Guide`].
#[derive(Debug, Default)]
pub struct Tables([RwLock<Option<Arc<Table>>>; MAX_PEGS as usize + 1]);

impl Tables {
    /// A guide to `puzzle`. This builds a table if need be, which can take a second.
    pub fn guide(&self, puzzle: &Puzzle) -> Guide {
        if let Some(guide) = self.ready_guide(puzzle) {
            return guide;
        }
        let table = Arc::new(Table::build(puzzle.pegs(), puzzle.disks()));
        let slot = &self.0[usize::from(puzzle.pegs())];
        let mut kept = slot.write().unwrap_or_else(PoisonError::into_inner);
        if kept.as_ref().is_none_or(|kept| kept.disks < table.disks) {
            *kept = Some(Arc::clone(&table));
        }
        Guide::new(*puzzle, Some(table))
    }

    /// A guide to `puzzle`, unless a table must be built first.
    pub fn ready_guide(&self, puzzle: &Puzzle) -> Option<Guide> {
        if puzzle.pegs() == 3 || TooLarge::check(puzzle.pegs(), puzzle.disks()).is_err() {
            return Some(Guide::new(*puzzle, None));
        }
        let slot = &self.0[usize::from(puzzle.pegs())];
        let kept = slot.read().unwrap_or_else(PoisonError::into_inner).clone();
        let table = kept.filter(|table| table.disks >= puzzle.disks())?;
        Some(Guide::new(*puzzle, Some(table)))
    }
}
