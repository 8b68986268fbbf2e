//! Moving a whole tower on three pegs, under any rule set.

use std::sync::LazyLock;

use crate::piece::{MAX_DISKS, Move, Peg};
use crate::rules::Rules;

/// Transfers up to this long are kept as bytes. Nearly all of a long solution is copies of them.
const BLOCK_MOVES: u128 = 4096;

/// A stretch of a solution.
#[derive(Clone, Copy, Debug)]
pub(super) enum Leg {
    Move(Move),
    /// Disks 1 to `disks`, from one peg to another by the shortest way.
    Tower {
        disks: u8,
        from: Peg,
        to: Peg,
    },
}

impl Leg {
    pub fn tower(disks: u8, from: Peg, to: Peg) -> Self {
        Self::Tower { disks, from, to }
    }

    pub fn single(disk: u8, from: Peg, to: Peg) -> Self {
        Self::Move(Move::new(disk, from, to))
    }
}

/// The length, and for small towers the moves, of every transfer under one rule set.
#[derive(Debug)]
pub(crate) struct Towers {
    pub rules: Rules,
    /// Both by number of disks, source and target.
    lengths: Vec<[[u128; 3]; 3]>,
    blocks: Vec<[[Vec<u8>; 3]; 3]>,
}

impl Towers {
    pub fn of(rules: Rules) -> &'static Self {
        static ALL: LazyLock<[Towers; Rules::ALL.len()]> =
            LazyLock::new(|| Rules::ALL.map(Towers::new));
        &ALL[rules as usize]
    }

    fn new(rules: Rules) -> Self {
        let mut towers =
            Self { rules, lengths: vec![Default::default()], blocks: vec![Default::default()] };
        for disks in 1..=MAX_DISKS {
            let lengths = towers.each_transfer(disks, |legs| {
                legs.iter().map(|leg| towers.length(*leg)).sum::<u128>()
            });
            if lengths.as_flattened().iter().all(|length| *length <= BLOCK_MOVES) {
                let blocks = towers.each_transfer(disks, |legs| towers.packed(legs));
                towers.blocks.push(blocks);
            }
            towers.lengths.push(lengths);
        }
        towers
    }

    fn each_transfer<T>(&self, disks: u8, of_legs: impl Fn(&[Leg]) -> T) -> [[T; 3]; 3] {
        Peg::THREE.map(|from| {
            Peg::THREE.map(|to| {
                let mut legs = Vec::new();
                self.unfold(disks, from, to, &mut legs);
                of_legs(&legs)
            })
        })
    }

    fn packed(&self, stack: &[Leg]) -> Vec<u8> {
        let mut bytes = Vec::new();
        for leg in stack.iter().rev() {
            match *leg {
                Leg::Move(single) => bytes.push(single.step().to_byte()),
                Leg::Tower { disks, from, to } => {
                    bytes.extend(&self.blocks[usize::from(disks)][from.index()][to.index()]);
                }
            }
        }
        bytes
    }

    /// Pushes the legs of a transfer, last first, so that they pop in order.
    pub(super) fn unfold(&self, disks: u8, from: Peg, to: Peg, stack: &mut Vec<Leg>) {
        if disks == 0 || from == to {
            return;
        }
        let (rest, other) = (disks - 1, from.third(to));
        if self.rules.permits(from, to) {
            let legs = [
                Leg::tower(rest, from, other),
                Leg::single(disks, from, to),
                Leg::tower(rest, other, to),
            ];
            stack.extend(legs.iter().rev());
        } else {
            let legs = [
                Leg::tower(rest, from, to),
                Leg::single(disks, from, other),
                Leg::tower(rest, to, from),
                Leg::single(disks, other, to),
                Leg::tower(rest, from, to),
            ];
            stack.extend(legs.iter().rev());
        }
    }

    pub(super) fn length(&self, leg: Leg) -> u128 {
        match leg {
            Leg::Move(_) => 1,
            Leg::Tower { disks, from, to } => self.transfer(disks, from, to),
        }
    }

    pub fn transfer(&self, disks: u8, from: Peg, to: Peg) -> u128 {
        self.lengths[usize::from(disks)][from.index()][to.index()]
    }

    /// The packed moves of a transfer, if it is small enough to be kept.
    pub fn block(&self, disks: u8, from: Peg, to: Peg) -> Option<&[u8]> {
        Some(&self.blocks.get(usize::from(disks))?[from.index()][to.index()])
    }
}
