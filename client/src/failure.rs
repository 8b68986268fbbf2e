//! How a command ends.

use std::fmt::Display;

use hanoi_client::remote::{self, ErrorKind};

use crate::args::Global;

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
    /// Ctrl-C stopped `mark`. A shell gives this code for any command that Ctrl-C ends.
    Interrupted = 130,
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum Failure {
    #[error("{message}")]
    Stopped { exit: Exit, message: String },
    /// What mends it depends on the flags that were given: see [`advise`](Self::advise).
    #[error("{0}")]
    Connection(remote::Error),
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
            Self::Connection(mut error) => {
                let earlier = error.consequence.map(|said| said + "; ").unwrap_or_default();
                error.consequence = Some(format!("{earlier}{more}"));
                Self::Connection(error)
            }
            Self::OutputClosed => self,
        }
    }

    /// Says which of the connection's flags to add or to check.
    pub fn advise(self, global: &Global) -> Self {
        let Self::Connection(error) = self else { return self };
        let has_token = global.token.as_ref().is_some_and(|token| !token.trim().is_empty());
        let advice = match (error.kind, &global.ca_cert) {
            (ErrorKind::BadToken, _) => {
                let message = match has_token {
                    true if global.is_logged_in => {
                        "the server no longer knows your link; ask for a new one, and `hanoi login` with it"
                    }
                    true => {
                        "the server does not know this token; check --token or HANOI_TOKEN, or ask for a new one"
                    }
                    false => {
                        "the server needs a token; pass --token, or set HANOI_TOKEN, or use `hanoi login`"
                    }
                };
                return error.consequence.iter().fold(Self::unavailable(message), Self::and);
            }
            (_, Some(_)) => "check --server, and that --ca-cert is that server's certificate",
            (_, None) if global.server.contains("https://") => {
                "check --server, and if its certificate is not from a public authority pass --ca-cert FILE"
            }
            (_, None) => {
                "check --server, and for TLS pass --ca-cert FILE with its certificate, or an https:// address"
            }
        };
        Self::of_call(&error, Exit::Unavailable, Some(advice))
    }

    fn of_call(error: &remote::Error, exit: Exit, advice: Option<&str>) -> Self {
        let more = advice.into_iter().chain(error.consequence.as_deref());
        more.fold(Self::new(exit, &error.message), Self::and)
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
            ErrorKind::BadToken | ErrorKind::Unusable => return Self::Connection(error),
            ErrorKind::NoServer => (
                Exit::Unavailable,
                Some("start `hanoi-server`, or pass --server (or, with no session, --local)"),
            ),
            _ => (Exit::Unavailable, None),
        };
        Self::of_call(&error, exit, advice)
    }
}
