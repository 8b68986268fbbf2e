//! Adjacent rules, end peg to end peg, with no plan at all.
//!
//! Of the four steps between neighbours, small-on-large allows one between the left pair of pegs
//! and one between the right pair. No-reverse forbids the pair just used, which leaves one move.

use crate::piece::{Disk, Move, Peg, Step};
use crate::referee::Refusal;

pub const STEPS: [Step; 4] = [
    Step { from: Peg::A, to: Peg::B },
    Step { from: Peg::B, to: Peg::A },
    Step { from: Peg::B, to: Peg::C },
    Step { from: Peg::C, to: Peg::B },
];

#[derive(Clone, Debug)]
pub struct ThreeStacks {
    stacks: [Vec<Disk>; 3],
    last: Option<Step>,
}

impl ThreeStacks {
    pub fn new(disks: u8, start: Peg) -> Self {
        let mut stacks: [Vec<Disk>; 3] = Default::default();
        stacks[start.index()].extend((1..=disks).rev().map(Disk));
        Self { stacks, last: None }
    }

    /// The move that `step` would be, or the rule that strikes it out.
    #[inline(always)]
    pub fn consider(&self, step: Step) -> Result<Move, Refusal> {
        let Step { from, to } = step;
        let disk = *self.stacks[from.index()].last().ok_or(Refusal::EmptyPeg(from))?;
        match self.stacks[to.index()].last() {
            Some(&top) if top < disk => Err(Refusal::LargerOnSmaller { disk, top, peg: to }),
            _ if self.last == Some(step.reversed()) => {
                Err(Refusal::ReversesLastMove(Move { disk, from, to }))
            }
            _ => Ok(Move { disk, from, to }),
        }
    }
}

impl Iterator for ThreeStacks {
    type Item = Move;

    /// Plays the only move there is. None is left once the tower is at the far end.
    #[inline]
    fn next(&mut self) -> Option<Move> {
        let only = STEPS.iter().find_map(|step| self.consider(*step).ok())?;
        self.stacks[only.from.index()].pop();
        self.stacks[only.to.index()].push(only.disk);
        self.last = Some(only.step());
        Some(only)
    }
}
