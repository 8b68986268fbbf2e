//! Move lists as people and programs write them.
//!
//! There is one reader for every notation, in four stages:
//!
//! 1. `scan` cuts a line into tokens, with the words that matter taken from `vocabulary`.
//! 2. `roles` says what each number and letter is, and `clause` assembles moves.
//! 3. `line` says what a whole line is, minding `brackets` and the columns of a `table`.
//! 4. `list` joins the lines, less a `margin` at each end, and `numbering` settles what only the
//!    whole list shows.
//!
//! `extract` picks the lines to read out of free text, by the part that each plays in a `reply`.
//!
//! Wherever two readings are possible and would give different verdicts, the text is
//! [`Unreadable`]: a silent misread is the worst fault.

mod brackets;
mod clause;
mod extract;
mod line;
mod list;
mod margin;
mod numbering;
mod reply;
mod roles;
mod scan;
mod table;
mod unreadable;
mod vocabulary;
mod write;

use std::borrow::Cow;

pub use list::MoveList;
pub use unreadable::{Cause, Unreadable};
pub use write::{Format, Writer};

use self::list::Mode;
use self::scan::Passage;
use crate::puzzle::Puzzle;

/// The number of the first peg.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PegBase {
    /// Peg 0 is A.
    Zero,
    /// Peg 1 is A.
    One,
}

impl PegBase {
    /// The base whose first peg has this number.
    pub fn from_number(number: u32) -> Option<Self> {
        match number {
            0 => Some(Self::Zero),
            1 => Some(Self::One),
            _ => None,
        }
    }
}

/// How to read a text.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// How numbered pegs count. By default the list itself shows it.
    pub peg_base: Option<PegBase>,
    /// The text is free prose: find its final answer and read only that.
    pub extract: bool,
}

/// Reads the moves in `text`, which are meant for `puzzle`. The time is linear in the text.
pub fn read(text: &str, puzzle: &Puzzle, options: Options) -> Result<MoveList, Unreadable> {
    // UTF-16 with no byte order mark passes for UTF-8, with a NUL beside each letter.
    if text.bytes().take(2).any(|byte| byte == 0) {
        return Err(Cause::NotText.into());
    }
    let text = narrowed(text);
    let (passages, mode) = match options.extract {
        true => (extract::final_answer(&text, puzzle)?, Mode::Extracted),
        false => (vec![Passage::whole(&text)], Mode::File),
    };
    list::read(&text, &passages, mode, puzzle, options.peg_base)
}

/// Reads moves typed as one line, where `1 3 1 2` is two moves and pegs count from 1 by default.
pub fn read_typed(
    line: &str,
    puzzle: &Puzzle,
    base: Option<PegBase>,
) -> Result<MoveList, Unreadable> {
    let line = narrowed(line);
    list::read(&line, &[Passage::whole(&line)], Mode::Typed, puzzle, base.or(Some(PegBase::One)))
}

/// `text` with the full-width letters, digits and signs of East Asian typing as ASCII.
fn narrowed(text: &str) -> Cow<'_, str> {
    let narrow =
        |c: char| ('！'..='～').contains(&c).then(|| char::from((c as u32 - 0xfee0) as u8));
    if text.is_ascii() || !text.chars().any(|c| narrow(c).is_some()) {
        return Cow::Borrowed(text);
    }
    text.chars().map(|c| narrow(c).unwrap_or(c)).collect()
}
