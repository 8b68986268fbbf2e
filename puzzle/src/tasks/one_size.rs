//! The tasks that have one number of disks.

use ethnum::U256;

use super::many_pegs::TowerGoals;
use super::request::{TaskError, TaskRequest};
use super::shuffle::Shuffle;
use super::split::Split;
use super::three_pegs::PositionPairs;
use crate::position::Position;
use crate::puzzle::Puzzle;
use crate::solve::{Guide, Tables};
use crate::spec::Spec;
use crate::state::State;

/// How many tasks of each size there are if the request does not say, and there are that many.
const DEFAULT_COUNT: u64 = 10;
/// How many tasks one step of counting draws.
const DRAWS_PER_STEP: u64 = 16;

/// The starts and goals that fit a request.
enum PuzzleSpace {
    ThreePegs(PositionPairs),
    ManyPegs(Box<TowerGoals>),
}

impl PuzzleSpace {
    fn count(&self) -> U256 {
        match self {
            Self::ThreePegs(pairs) => pairs.count(),
            Self::ManyPegs(goals) => goals.count().into(),
        }
    }

    fn get(&self, number: U256) -> (Position, Position) {
        match self {
            Self::ThreePegs(pairs) => pairs.get(number),
            Self::ManyPegs(goals) => goals.get(number.as_u64()),
        }
    }
}

/// They come in their shuffled order, once they have been counted.
pub(super) struct OneSize {
    pub guide: Guide,
    space: PuzzleSpace,
    shuffle: Shuffle,
    split: Option<Split>,
    drawn: u64,
    /// How many have been counted, and then how many are still to come.
    pub left: u64,
}

impl OneSize {
    pub fn uncounted(
        request: &TaskRequest,
        disks: Option<u32>,
        tables: &Tables,
    ) -> Result<Self, TaskError> {
        let spec = Spec { disks, ..request.puzzle.clone() };
        let puzzle = spec.resolve()?;
        let start = (spec.from.is_some() || spec.start.is_some()).then_some(*puzzle.start());
        let goal = (spec.to.is_some() || spec.goal.is_some()).then_some(*puzzle.goal());
        let distance = request.distance.clone().unwrap_or(1..=u128::MAX);
        let guide = tables.guide(&puzzle);
        let space = match puzzle.pegs() {
            3 => PuzzleSpace::ThreePegs(PositionPairs::new(
                puzzle.rules(),
                puzzle.disks(),
                start,
                goal,
                distance,
            )),
            _ => PuzzleSpace::ManyPegs(Box::new(TowerGoals::new(&guide, start, goal, distance)?)),
        };
        let shuffle = Shuffle::new(U256::ZERO, [0; 2]);
        Ok(Self { guide, space, shuffle, split: request.split, drawn: 0, left: 0 })
    }

    /// Does a little of the counting, and says whether it is done.
    pub fn count_some(&mut self, request: &TaskRequest) -> Result<bool, TaskError> {
        if let PuzzleSpace::ManyPegs(goals) = &mut self.space
            && goals.count_a_block()
        {
            return Ok(false);
        }
        let (disks, asked) = (self.guide.puzzle().disks(), request.count.unwrap_or(DEFAULT_COUNT));
        self.shuffle = Shuffle::new(self.space.count(), [request.seed, disks.into()]);
        if self.split.is_some() {
            let wanted = DRAWS_PER_STEP.min(asked - self.left);
            let found = std::iter::from_fn(|| self.draw()).take(wanted as usize).count() as u64;
            self.left += found;
            if found == wanted && self.left < asked {
                return Ok(false);
            }
        } else {
            self.left = self.space.count().min(asked.into()).as_u64();
        }
        self.drawn = 0;
        match self.left < request.count.unwrap_or(1) {
            true => Err(TaskError::TooFew {
                disks,
                asked: request.count,
                found: self.left,
                split: self.split,
            }),
            false => Ok(true),
        }
    }

    pub fn draw(&mut self) -> Option<Puzzle> {
        loop {
            let (position, goal) = self.space.get(self.shuffle.get(self.drawn)?);
            self.drawn += 1;
            if self.split.is_none_or(|split| split == Split::of(&position, &goal)) {
                return Some(Puzzle {
                    start: State { position, last_move: None },
                    goal,
                    ..*self.guide.puzzle()
                });
            }
        }
    }
}
