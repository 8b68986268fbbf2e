//! How a command ends.

use std::fmt::Display;

use hanoi_client::remote::{self, ErrorKind};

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
        remote::Error::bad_reply().into()
    }

    /// The same failure, with more said after it.
    pub fn and(self, more: impl Display) -> Self {
        match self {
            Self::Stopped { exit, message } => Self::new(exit, format_args!("{message}; {more}")),
            Self::OutputClosed => self,
        }
    }
}

impl From<remote::Error> for Failure {
    fn from(error: remote::Error) -> Self {
        let (exit, advice) = match error.kind {
            ErrorKind::BadAddress => {
                (Exit::Usage, Some("--server is like 127.0.0.1:50051 or https://example.org:50051"))
            }
            ErrorKind::BadCertificate => (Exit::Usage, Some("--ca-cert takes a PEM file")),
            ErrorKind::Invalid => (Exit::Usage, None),
            ErrorKind::Refused => (Exit::Refused, None),
            ErrorKind::SessionNotFound => (
                Exit::Unavailable,
                Some("`hanoi list` shows the sessions, and `hanoi new` makes one"),
            ),
            ErrorKind::StaleRevision => (Exit::Unavailable, Some("`hanoi show` gives its state")),
            ErrorKind::BadToken => (Exit::Unavailable, Some("pass --token, or set HANOI_TOKEN")),
            ErrorKind::NoServer => (
                Exit::Unavailable,
                Some("start `hanoi-server`, or pass --server (or, with no session, --local)"),
            ),
            ErrorKind::Unusable => {
                (Exit::Unavailable, Some("check --server, and for TLS pass https:// or --ca-cert"))
            }
            _ => (Exit::Unavailable, None),
        };
        advice
            .into_iter()
            .chain(error.consequence.as_deref())
            .fold(Self::new(exit, &error.message), Self::and)
    }
}
