//! How a command ends.

use std::fmt::Display;

/// The exit codes. Where several apply, the highest wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    #[default]
    Done = 0,
    /// The referee said no.
    Refused = 1,
    /// Wrong usage, an impossible puzzle, or unreadable input.
    Usage = 2,
    /// The server could not be reached, or turned the call down.
    Unavailable = 3,
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum Failure {
    #[error("{message}")]
    Stopped { exit: Exit, message: String },
    /// The reader has all that it wants, as with `| head`. Nothing is wrong.
    #[error("the output was closed")]
    OutputClosed,
}

pub type Result<T, E = Failure> = std::result::Result<T, E>;

impl Failure {
    pub fn new(exit: Exit, message: impl Display) -> Self {
        Self::Stopped { exit, message: message.to_string() }
    }

    pub fn usage(message: impl Display) -> Self {
        Self::new(Exit::Usage, message)
    }

    pub fn unavailable(message: impl Display) -> Self {
        Self::new(Exit::Unavailable, message)
    }

    pub fn bad_reply() -> Self {
        Self::unavailable("the server's reply makes no sense; is it a Hanoi server?")
    }

    /// The same failure, with more said after it.
    pub fn and(self, more: impl Display) -> Self {
        match self {
            Self::Stopped { exit, message } => Self::new(exit, format_args!("{message}; {more}")),
            Self::OutputClosed => self,
        }
    }
}
