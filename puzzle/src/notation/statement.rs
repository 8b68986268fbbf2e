//! What one piece of a text says. The grammars make these, and `find` gathers them.

use super::{Board, RawMove, ReadError};

/// A line, an element of a bracket list, or a few lines that say one thing.
#[derive(Clone, Copy, Debug)]
pub struct Piece<'a> {
    pub text: &'a str,
    /// The byte of the whole text at which it starts.
    pub start: usize,
    /// Its first and last line.
    pub lines: (u32, u32),
    pub place: Place,
    pub statement: &'a Statement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    OwnLines,
    /// It shares its line with words that are no part of it.
    InLine,
    InList,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Statement {
    /// Nothing but space, or a horizontal rule.
    Blank,
    /// A comment, or a Markdown heading.
    Comment,
    Fence,
    /// `Step 3:`, whose move is still to come.
    Label(u32),
    Moves(Moves),
    /// `is_aside`: its caption calls it the start or the goal, or denies it.
    Board {
        board: Board,
        is_aside: bool,
    },
    /// The header of a table.
    Header,
    /// A bracket list starts. Its elements follow as pieces of their own.
    ListStart,
    ListEnd {
        is_closed: bool,
    },
    /// It is none of those.
    Other(Other),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Moves {
    /// There is at least one.
    pub moves: Vec<RawMove>,
    /// The board that is printed after them.
    pub board: Option<Board>,
    /// What ends the list after them, such as `...`.
    pub flaw: Option<ReadError>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Other {
    /// It could be a move, but no grammar accounts for all of it. It seems to speak of these moves.
    NearMiss(ReadError, Vec<RawMove>),
    /// It stands for moves that were left out.
    Omission,
    /// A line of a drawing of the towers.
    Picture,
    /// `hanoi(3, A, C, B)`
    Call,
    Prose(Prose),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Prose {
    pub topic: Topic,
    /// Equal for lines that differ only in their numbers.
    pub wording: u64,
    /// How many numbers and lone letters it holds.
    pub values: usize,
    /// The number in front, if it is a numbered item.
    pub item: Option<u32>,
}

/// What a line of prose is about, where that matters beside a list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Topic {
    #[default]
    Other,
    /// The puzzle as a whole, or several disks.
    Puzzle,
    /// The start or the goal, so a board after it need not be the result of a move.
    Task,
    /// How many moves there are. These are the line's first and last number.
    Total([u32; 2]),
    /// It is this number, and nothing else.
    Number(u32),
    /// It has a word such as `not` or `failed`.
    Denial,
    /// It has that and a verb of moving, as `Last move undone` has.
    Undoing,
    /// `Move` or `Disk 2`: a heading before a list, but after one, the start of a lost move.
    Opening,
    /// But for a word or two, it would be a row of this many numbers.
    BrokenRow(u8),
}

impl Statement {
    pub fn near_miss(error: impl Into<ReadError>) -> Self {
        Other::NearMiss(error.into(), Vec::new()).into()
    }

    pub fn moves(&self) -> Option<&Moves> {
        if let Self::Moves(moves) = self { Some(moves) } else { None }
    }

    /// What it is about, if it is prose.
    pub fn topic(&self) -> Option<Topic> {
        if let Self::Other(Other::Prose(prose)) = self { Some(prose.topic) } else { None }
    }
}

impl From<Topic> for Other {
    fn from(topic: Topic) -> Self {
        Self::Prose(Prose { topic, wording: 1, ..Prose::default() })
    }
}

impl From<RawMove> for Statement {
    fn from(only: RawMove) -> Self {
        Self::Moves(Moves { moves: vec![only], board: None, flaw: None })
    }
}

impl From<Other> for Statement {
    fn from(other: Other) -> Self {
        Self::Other(other)
    }
}
