//! Where each disk is.

use std::fmt;
use std::str::FromStr;

use crate::piece::{Disk, MAX_DISKS, MAX_PEGS, Move, Peg, Step};
use crate::text::excerpt;

/// A legal arrangement of the disks, written as its pegs from the bottom up: `3,2//1`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position {
    /// Bit `d - 1` of a peg is set while disk `d` is on it, so a peg is always in order.
    stacks: [u64; MAX_PEGS as usize],
    pegs: u8,
    disks: u8,
}

/// Text that is not a legal position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PositionError {
    /// Too few or too many pegs.
    #[error("a position has 3 to 8 pegs split by `/`, as in `3,2//1`; this has {0}")]
    PegCount(usize),
    /// Something other than a number from 1 to 64.
    #[error("\"{0}\" is not a disk: disks are numbered from 1, the smallest, to at most 64")]
    NotADisk(String),
    /// A disk stands twice.
    #[error("disk {0} is there twice")]
    Repeated(Disk),
    /// A disk is absent though a larger one is there.
    #[error("disk {0} is missing")]
    Missing(Disk),
    /// A disk rests on a smaller one.
    #[error("disk {0} is on disk {1}, which is smaller (peg {2}); list a peg from the bottom up")]
    Misplaced(Disk, Disk, Peg),
}

/// The bits of disks 1 to `disks`.
fn smallest(disks: u8) -> u64 {
    u64::MAX.checked_shr(u32::from(MAX_DISKS - disks)).unwrap_or(0)
}

impl Position {
    /// Every disk on one peg. The caller has checked all three against the limits.
    pub(crate) fn tower(pegs: u8, disks: u8, on: Peg) -> Self {
        let mut tower = Self { stacks: [0; MAX_PEGS as usize], pegs, disks };
        tower.gather(disks, on);
        tower
    }

    /// Each disk, from the smallest, on the peg that `peg_of` gives. The caller has checked the limits.
    pub(crate) fn from_fn(pegs: u8, disks: u8, mut peg_of: impl FnMut(u8) -> Peg) -> Self {
        let mut position = Self { stacks: [0; MAX_PEGS as usize], pegs, disks };
        (1..=disks).for_each(|disk| position.stacks[peg_of(disk).index()] |= 1 << (disk - 1));
        position
    }

    /// The same with two pegs of the board changing places.
    pub(crate) fn swapped(mut self, one: Peg, other: Peg) -> Self {
        self.stacks.swap(one.index(), other.index());
        self
    }

    /// Each disk's peg, smallest disk first.
    pub fn pegs_of_disks(&self) -> impl ExactSizeIterator<Item = Peg> {
        (0..self.disks).map(|below| self.peg_of(below + 1))
    }

    /// How many pegs the board has.
    pub fn pegs(&self) -> u8 {
        self.pegs
    }

    /// How many disks there are.
    pub fn disks(&self) -> u8 {
        self.disks
    }

    /// The top disk of a peg.
    #[inline]
    pub fn top(&self, peg: Peg) -> Option<Disk> {
        let stack = self.stacks[peg.index()];
        (stack != 0).then(|| Disk(stack.trailing_zeros() as u8 + 1))
    }

    /// The disks on a peg, from the bottom up.
    pub fn stack(&self, peg: Peg) -> impl Iterator<Item = Disk> + use<> {
        let mut left = self.stacks[peg.index()];
        std::iter::from_fn(move || {
            let largest = left.checked_ilog2()?;
            left ^= 1 << largest;
            Some(Disk(largest as u8 + 1))
        })
    }

    /// The peg that holds every disk, if one does.
    pub fn tower_peg(&self) -> Option<Peg> {
        Peg::all(self.pegs).find(|peg| self.stacks[peg.index()] == smallest(self.disks))
    }

    /// Carries the top disk of one peg to another, and says which disk it was.
    ///
    /// This replays moves that are known to be legal. It judges nothing: [`Puzzle::play`] does.
    ///
    /// [`Puzzle::play`]: crate::Puzzle::play
    #[inline]
    pub fn replay(&mut self, Step { from, to }: Step) -> Option<Move> {
        let disk = self.top(from).filter(|_| to.number() <= self.pegs)?;
        let bit = 1 << (disk.0 - 1);
        self.stacks[from.index()] ^= bit;
        self.stacks[to.index()] |= bit;
        Some(Move { disk, from, to })
    }

    pub(crate) fn peg_of(&self, disk: u8) -> Peg {
        Peg::all(self.pegs)
            .find(|peg| self.stacks[peg.index()] >> (disk - 1) & 1 == 1)
            .expect("every disk is on a peg")
    }

    /// Puts disks 1 to `disks` on one peg, wherever they were.
    pub(crate) fn gather(&mut self, disks: u8, on: Peg) {
        let bits = smallest(disks);
        self.stacks.iter_mut().for_each(|stack| *stack &= !bits);
        self.stacks[on.index()] |= bits;
    }

    /// The stacks of disks 1 to `disks` alone.
    pub(crate) fn small_stacks(&self, disks: u8) -> [u64; MAX_PEGS as usize] {
        self.stacks.map(|stack| stack & smallest(disks))
    }

    /// Puts disks 1 to `disks` where [`small_stacks`](Self::small_stacks) once found them.
    pub(crate) fn set_small_stacks(&mut self, disks: u8, small: [u64; MAX_PEGS as usize]) {
        for (stack, small) in self.stacks.iter_mut().zip(small) {
            *stack = *stack & !smallest(disks) | small;
        }
    }

    pub(crate) fn stacks(&self) -> [u64; MAX_PEGS as usize] {
        self.stacks
    }
}

impl FromStr for Position {
    type Err = PositionError;

    fn from_str(text: &str) -> Result<Self, PositionError> {
        let pegs = text.split('/').count();
        if !(3..=usize::from(MAX_PEGS)).contains(&pegs) {
            return Err(PositionError::PegCount(pegs));
        }
        let mut position = Self::tower(pegs as u8, 0, Peg::A);
        let mut seen = 0_u64;
        for (peg, stack) in Peg::all(MAX_PEGS).zip(text.split('/')) {
            for word in stack.split([',', ' ']).filter(|word| !word.is_empty()) {
                let disk = word.parse().ok().and_then(Disk::new);
                let disk = disk.ok_or_else(|| PositionError::NotADisk(excerpt(word)))?;
                let bit = 1 << (disk.0 - 1);
                if seen & bit != 0 {
                    return Err(PositionError::Repeated(disk));
                }
                if let Some(below) = position.top(peg).filter(|below| *below < disk) {
                    return Err(PositionError::Misplaced(disk, below, peg));
                }
                seen |= bit;
                position.stacks[peg.index()] |= bit;
            }
        }
        position.disks = seen.trailing_ones() as u8;
        if seen == 0 || seen != smallest(position.disks) {
            return Err(PositionError::Missing(Disk(position.disks + 1)));
        }
        Ok(position)
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Every reply about a session writes three positions, so this avoids `write!`.
        let mut text = String::with_capacity(usize::from(3 * self.disks + self.pegs));
        for peg in Peg::all(self.pegs) {
            if peg != Peg::A {
                text.push('/');
            }
            for (height, Disk(number)) in self.stack(peg).enumerate() {
                if height > 0 {
                    text.push(',');
                }
                if number >= 10 {
                    text.push(char::from(b'0' + number / 10));
                }
                text.push(char::from(b'0' + number % 10));
            }
        }
        f.write_str(&text)
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{self}`")
    }
}
