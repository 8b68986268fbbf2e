//! Pegs, disks and moves.

use std::fmt;

use crate::text::excerpt;

/// The most disks in a puzzle.
pub const MAX_DISKS: u8 = 64;
/// The most pegs in a puzzle.
pub const MAX_PEGS: u8 = 8;

/// One of the pegs `A` to `H`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Peg(u8);

/// Text that names no peg.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("\"{0}\" is not a peg: write A to H, 1 to 8 or, on three pegs, left, mid or right")]
pub struct PegError(String);

impl Peg {
    /// The first peg, on the left.
    pub const A: Self = Self(0);
    /// The second peg: the middle one of three.
    pub const B: Self = Self(1);
    /// The third peg: the right one of three.
    pub const C: Self = Self(2);
    /// The pegs of a board of three.
    pub(crate) const THREE: [Self; 3] = [Self::A, Self::B, Self::C];

    /// The peg with this number, counting from 1.
    #[inline]
    pub fn new(number: u32) -> Option<Self> {
        let known = (1..=u32::from(MAX_PEGS)).contains(&number);
        known.then(|| Self(number as u8 - 1))
    }

    /// The pegs of a board, from the left.
    pub fn all(pegs: u8) -> impl DoubleEndedIterator<Item = Self> + Clone {
        (0..pegs.min(MAX_PEGS)).map(Self)
    }

    /// Reads a letter, a number or, on a board of three, a name such as `left`.
    pub fn parse(text: &str, pegs: u8) -> Result<Self, PegError> {
        let peg = match text.trim().to_ascii_lowercase().as_bytes() {
            [letter @ b'a'..=b'h'] => Self(letter - b'a'),
            [digit @ b'1'..=b'8'] => Self(digit - b'1'),
            b"left" if pegs == 3 => Self::A,
            b"mid" | b"middle" if pegs == 3 => Self::B,
            b"right" if pegs == 3 => Self::C,
            _ => return Err(PegError(excerpt(text))),
        };
        Ok(peg)
    }

    /// Its number, counting from 1.
    pub fn number(self) -> u8 {
        self.0 + 1
    }

    /// Its place from the left, counting from 0.
    pub fn index(self) -> usize {
        // The mask changes nothing, but shows the compiler that a board has this peg.
        usize::from(self.0 % MAX_PEGS)
    }

    /// On a board of three, the peg that is neither this one nor `other`.
    pub(crate) fn third(self, other: Self) -> Self {
        Self(3 - self.0 - other.0)
    }
}

impl fmt::Display for Peg {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        char::from(b'A' + self.0).fmt(f)
    }
}

/// A disk, ordered by size. Disk 1 is the smallest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Disk(pub(crate) u8);

impl Disk {
    /// The disk with this number, from 1 to 64.
    pub fn new(number: u32) -> Option<Self> {
        let known = (1..=u32::from(MAX_DISKS)).contains(&number);
        known.then_some(Self(number as u8))
    }

    /// Its number, counting from 1.
    pub fn number(self) -> u8 {
        self.0
    }
}

impl fmt::Display for Disk {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A source peg and a target peg.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Step {
    /// The source.
    pub from: Peg,
    /// The target.
    pub to: Peg,
}

impl Step {
    /// The packed form, `from << 4 | to`, with pegs from 1.
    pub fn to_byte(self) -> u8 {
        self.from.number() << 4 | self.to.number()
    }

    /// Reads the packed form.
    #[inline]
    pub fn from_byte(byte: u8) -> Option<Self> {
        Some(Self { from: Peg::new(u32::from(byte >> 4))?, to: Peg::new(u32::from(byte & 0xf))? })
    }

    /// The step with this number, where those of a board count from 0: AB, AC, BA, BC, CA, CB.
    pub fn from_action(action: u32, pegs: u8) -> Option<Self> {
        let others = u32::from(pegs).checked_sub(1).filter(|others| *others > 0)?;
        let (from, to) = (action / others, action % others);
        let to = to + u32::from(to >= from);
        Some(Self {
            from: Peg::new(from.checked_add(1).filter(|_| from <= others)?)?,
            to: Peg::new(to + 1)?,
        })
    }

    /// The step that goes back.
    pub fn reversed(self) -> Self {
        Self { from: self.to, to: self.from }
    }
}

/// A disk going from one peg to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    /// The disk that moves.
    pub disk: Disk,
    /// The source.
    pub from: Peg,
    /// The target.
    pub to: Peg,
}

impl Move {
    pub(crate) fn new(disk: u8, from: Peg, to: Peg) -> Self {
        Self { disk: Disk(disk), from, to }
    }

    /// The move without its disk.
    pub fn step(self) -> Step {
        Step { from: self.from, to: self.to }
    }

    /// The move that takes the disk back.
    pub fn reversed(self) -> Self {
        Self { from: self.to, to: self.from, ..self }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Move disk {} from {} to {}", self.disk, self.from, self.to)
    }
}
