//! Every start on four pegs or more whose distance to a tower lies in a range, counted and numbered.

use std::ops::RangeInclusive;

use crate::piece::Peg;
use crate::position::Position;
use crate::puzzle::Puzzle;
use crate::solve::{Guide, TooLarge};
use crate::state::State;

/// Positions are counted in blocks, so that finding one looks at no more than this many.
const BLOCK: u64 = 256;

pub(super) struct TowerGoals {
    /// Its goal is the tower on A. Any other is the same with two pegs swapped.
    guide: Guide,
    distance: RangeInclusive<u128>,
    goals: Vec<Peg>,
    starts: Starts,
}

enum Starts {
    Given(Position),
    /// Every position but the goal.
    All(u64),
    /// How many are in range, up to the end of each block.
    Counted(Vec<u32>),
}

impl TowerGoals {
    pub fn new(
        guide: &Guide,
        start: Option<Position>,
        goal: Option<Position>,
        distance: RangeInclusive<u128>,
    ) -> Result<Self, TooLarge> {
        let (pegs, disks) = (guide.puzzle().pegs(), guide.puzzle().disks());
        let guide = guide
            .for_puzzle(&Puzzle { goal: Position::tower(pegs, disks, Peg::A), ..*guide.puzzle() });
        let goals = Peg::all(pegs)
            .filter(|peg| goal.is_none_or(|goal| goal.tower_peg() == Some(*peg)))
            .collect();
        let mut space = Self { guide, distance, goals, starts: Starts::All(0) };
        if let Some(start) = start {
            space.goals = space
                .goals
                .iter()
                .copied()
                .filter(|peg| space.is_in_range(start.swapped(Peg::A, *peg)))
                .collect();
            return Ok(Self { starts: Starts::Given(start), ..space });
        }
        TooLarge::check(pegs, disks)?;
        let positions = u64::from(pegs).pow(disks.into());
        let starts = match space.distance == (1..=u128::MAX) {
            true => Starts::All(positions - 1),
            false => Starts::Counted(Vec::with_capacity(positions.div_ceil(BLOCK) as usize)),
        };
        Ok(Self { starts, ..space })
    }

    /// Counts the starts of the next block, and says whether there was one. Call it until there is none.
    pub fn count_a_block(&mut self) -> bool {
        let Starts::Counted(totals) = &self.starts else { return false };
        let puzzle = self.guide.puzzle();
        let (first, positions) =
            (totals.len() as u64 * BLOCK, u64::from(puzzle.pegs()).pow(puzzle.disks().into()));
        let total = totals.last().unwrap_or(&0)
            + self.in_range(first..positions.min(first + BLOCK)).count() as u32;
        if let Starts::Counted(totals) = &mut self.starts
            && first < positions
        {
            totals.push(total);
        }
        first < positions
    }

    pub fn count(&self) -> u64 {
        let starts = match &self.starts {
            Starts::Given(_) => 1,
            Starts::All(count) => *count,
            Starts::Counted(totals) => totals.last().copied().unwrap_or(0).into(),
        };
        starts * self.goals.len() as u64
    }

    /// The start and the goal with this number, which is below the count.
    pub fn get(&self, number: u64) -> (Position, Position) {
        let goals = self.goals.len() as u64;
        let (goal, number) = (self.goals[(number % goals) as usize], number / goals);
        let start = match &self.starts {
            Starts::Given(start) => *start,
            Starts::All(_) => self.position(number + 1).swapped(Peg::A, goal),
            Starts::Counted(totals) => {
                let block = totals.partition_point(|total| u64::from(*total) <= number);
                let before = totals[..block].last().copied().unwrap_or(0);
                let found = self
                    .in_range(block as u64 * BLOCK..)
                    .nth((number - u64::from(before)) as usize);
                found.expect("the block was counted").swapped(Peg::A, goal)
            }
        };
        (start, self.guide.puzzle().goal().swapped(Peg::A, goal))
    }

    /// The position whose disks' pegs are the digits of `index`.
    fn position(&self, index: u64) -> Position {
        let goal = self.guide.puzzle().goal();
        let (pegs, mut rest) = (goal.pegs(), index as u32);
        Position::from_fn(pegs, goal.disks(), |_| {
            let digit = rest % u32::from(pegs);
            rest /= u32::from(pegs);
            Peg::new(digit + 1).unwrap_or(Peg::A)
        })
    }

    fn is_in_range(&self, position: Position) -> bool {
        let moves = self.guide.remaining(&State { position, last_move: None }).moves();
        moves.is_some_and(|moves| self.distance.contains(&moves))
    }

    fn in_range(&self, indexes: impl Iterator<Item = u64>) -> impl Iterator<Item = Position> {
        indexes.map(|index| self.position(index)).filter(|position| self.is_in_range(*position))
    }
}
