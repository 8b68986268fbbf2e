//! Move lists as people, programs and language models write them.
//!
//! A text is read in four steps, and only the last two see the start or the goal:
//!
//! 1. `frame` keeps what the assistant finally said.
//! 2. `find` picks the lines of the answer. `scan` cuts the text up for it, and `grammar` says what
//!    each piece is.
//! 3. `bind` turns the names of pegs and disks into those of the puzzle.
//! 4. `doubt` refuses a reading on which the board casts doubt. It never chooses another.
//!
//! Wherever two readings are possible and would give different verdicts, the text is
//! [`Unreadable`]: a silent misread is the worst fault.

mod bind;
mod cursor;
mod disks;
mod doubt;
mod find;
pub(crate) mod frame;
mod grammar;
mod lexer;
mod lexicon;
mod move_list;
mod note;
mod options;
mod raw;
mod reader;
mod scan;
mod series;
mod statement;
mod template;
mod token;
mod transcriber;
mod unreadable;
mod writer;

pub use move_list::MoveList;
pub use note::Note;
pub use options::{DiskNumbers, Notation, Options, OptionsError, PegBase, ReadOptions};
pub use reader::{read_peg, read_typed};
pub use template::{Template, TemplateError};
pub use transcriber::Transcriber;
pub use unreadable::{Cause, ReadError, Unreadable};
pub use writer::{Format, Writer};

pub(crate) use self::move_list::Replay;
pub(crate) use self::reader::{ReadList, ReadText, read_as_written, read_text};
// The steps share these types, and import them from here.
use self::{cursor::*, disks::*, lexer::*, raw::*, series::*, statement::*, token::*};
use self::{lexicon::Kind, move_list::Entry, note::span, options::plain_names};
use self::{template::Slots, unreadable::Read};
use crate::puzzle::Puzzle;

/// Reads the moves in `text`, which are meant for `puzzle`. The time is linear in the text.
pub fn read(text: &str, puzzle: &Puzzle, options: Options) -> Result<MoveList, Unreadable> {
    Ok(read_with(text, puzzle, &options.into())?)
}

/// Like [`read`], with every option and a fuller error.
pub fn read_with(
    text: &str,
    puzzle: &Puzzle,
    options: &ReadOptions,
) -> Result<MoveList, ReadError> {
    let ReadList { moves, error, .. } = read_text(text, puzzle, options).answer;
    error.map_or(Ok(moves), Err)
}
