//! A solution of any length, held as a short plan and unfolded as it is read.

use super::distance::Certainty;
use super::named::Solver;
use super::towers::{Leg, Towers};
use crate::piece::Move;
use crate::position::Position;
use crate::rules::Rules;

/// A caller may ask for far more moves than are left.
const MOST_RESERVED: usize = 1 << 22;

/// A shortest solution, not yet read.
#[derive(Clone, Debug)]
pub struct Solution {
    plan: Plan,
    start: Position,
    length: u128,
    proven: bool,
}

impl Solution {
    pub(super) fn new(
        rules: Rules,
        start: Position,
        mut legs: Vec<Leg>,
        length: u128,
        proven: bool,
    ) -> Self {
        legs.reverse();
        Self { plan: Plan { towers: Towers::of(rules), stack: legs }, start, length, proven }
    }

    /// How many moves it has.
    pub fn length(&self) -> u128 {
        self.length
    }

    /// Whether it is proven shortest, or only presumed so.
    pub fn certainty(&self) -> Certainty {
        if self.proven { Certainty::Exact } else { Certainty::Presumed }
    }

    /// The position after the first `skip` moves, and the moves from there.
    ///
    /// The time does not depend on `skip`.
    pub fn seek(mut self, mut skip: u128) -> (Position, Moves) {
        let Plan { towers, stack } = &mut self.plan;
        while skip > 0
            && let Some(leg) = stack.pop()
        {
            match leg {
                Leg::Tower { disks, from, to } if towers.length(leg) > skip => {
                    towers.unfold(disks, from, to, stack);
                    continue;
                }
                Leg::Tower { disks, to, .. } => self.start.gather(disks, to),
                Leg::Move(single) => drop(self.start.replay(single.step())),
            }
            skip -= towers.length(leg);
        }
        (self.start, Moves(Source::Plan(self.plan)))
    }

    /// Every move, in order.
    pub fn moves(self) -> Moves {
        self.seek(0).1
    }
}

#[derive(Clone, Debug)]
struct Plan {
    towers: &'static Towers,
    /// The legs still to go, with the next on top.
    stack: Vec<Leg>,
}

impl Plan {
    fn next(&mut self) -> Option<Move> {
        loop {
            match self.stack.pop()? {
                Leg::Move(single) => return Some(single),
                Leg::Tower { disks, from, to } => {
                    self.towers.unfold(disks, from, to, &mut self.stack)
                }
            }
        }
    }

    fn pack(&mut self, count: usize, bytes: &mut Vec<u8>) {
        while bytes.len() < count
            && let Some(leg) = self.stack.pop()
        {
            match leg {
                Leg::Move(single) => bytes.push(single.step().to_byte()),
                Leg::Tower { disks, from, to } => match self.towers.block(disks, from, to) {
                    Some(block) if bytes.len() + block.len() <= count => bytes.extend(block),
                    _ => self.towers.unfold(disks, from, to, &mut self.stack),
                },
            }
        }
    }
}

/// The moves of a solution, made as they are read.
pub struct Moves(Source);

enum Source {
    Plan(Plan),
    Named(Solver),
}

impl Moves {
    pub(super) fn named(solver: Solver) -> Self {
        Self(Source::Named(solver))
    }

    /// The next `count` moves, or all that are left, a [byte](crate::Step::to_byte) each.
    pub fn pack(&mut self, count: usize) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(count.min(MOST_RESERVED));
        match &mut self.0 {
            Source::Plan(plan) => plan.pack(count, &mut bytes),
            Source::Named(solver) => solver.advance(count, |m| bytes.push(m.step().to_byte())),
        }
        bytes
    }
}

impl Iterator for Moves {
    type Item = Move;

    fn next(&mut self) -> Option<Move> {
        match &mut self.0 {
            Source::Plan(plan) => plan.next(),
            Source::Named(solver) => solver.next_move(),
        }
    }
}
