//! Why a call failed. No message names a flag: each front end adds its own advice.

use std::fmt::{self, Display};

/// What went wrong, for a caller that wants to advise or to recover.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The server's address is malformed.
    BadAddress,
    /// The certificate cannot be read or used.
    BadCertificate,
    /// The request is malformed, or the puzzle is impossible.
    Invalid,
    /// The rules leave nothing to do: no way to the goal, or no move to undo or to hint.
    Refused,
    /// No session has this id.
    SessionNotFound,
    /// The session is not at the revision that the write expected.
    StaleRevision,
    /// The token is missing or unknown.
    BadToken,
    /// Nothing listens at the address.
    NoServer,
    /// Something is there, but it has never answered as a Hanoi server does.
    Unusable,
    /// The server was lost, or turned the call down.
    Unavailable,
    /// No work is set under this label.
    AssignmentNotFound,
}

/// A call that failed, after any retries.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    /// What went wrong.
    pub kind: ErrorKind,
    /// The same for people, with the server's words escaped.
    pub message: String,
    /// What that means for the work under way, such as that a write may have been made.
    pub consequence: Option<String>,
}

/// The result of a call.
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(super) fn new(kind: ErrorKind, message: impl Display) -> Self {
        Self { kind, message: message.to_string(), consequence: None }
    }

    /// A reply that no Hanoi server would send.
    pub fn bad_reply() -> Self {
        Self::new(
            ErrorKind::Unavailable,
            "the server's reply makes no sense; is it a Hanoi server?",
        )
    }

    pub(super) fn so(self, consequence: impl Display) -> Self {
        Self { consequence: Some(consequence.to_string()), ..self }
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        self.consequence.iter().try_for_each(|consequence| write!(f, "; {consequence}"))
    }
}

impl std::error::Error for Error {}

/// `error` and what caused it, outermost first.
pub(super) fn causes<'a>(
    error: &'a (dyn std::error::Error + 'static),
) -> impl Iterator<Item = &'a (dyn std::error::Error + 'static)> {
    std::iter::successors(Some(error), |error| (*error).source())
}

pub(super) fn root_cause(error: &(dyn std::error::Error + 'static)) -> String {
    let root = causes(error).last().unwrap_or(error);
    let text = root
        .downcast_ref::<tonic::Status>()
        .map_or_else(|| root.to_string(), |status| status.message().to_owned());
    hanoi_puzzle::text::escape(&text)
}
