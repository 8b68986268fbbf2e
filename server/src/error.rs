//! Every way that a call can fail, and the one place that makes a `Status` of it.

use hanoi_proto::InvalidPuzzle;
use hanoi_proto::limits::{MOVES_PER_MESSAGE, MOVES_PER_SESSION};
use hanoi_proto::v1::ErrorReason;
use hanoi_puzzle::tasks::TaskError;
use hanoi_puzzle::text::counted;
use hanoi_puzzle::trace::{MOST_TREE_MOVES, TraceError};
use hanoi_puzzle::{SolveError, SpecError};
use tonic::{Code, Status};

/// Messages travel in headers, so any text of the caller's in them is a short excerpt.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    InvalidRequest(String),
    #[error(transparent)]
    InvalidPuzzle(#[from] InvalidPuzzle),
    #[error(transparent)]
    Solve(#[from] SolveError),
    #[error(transparent)]
    Tasks(#[from] TaskError),
    #[error(transparent)]
    Trace(#[from] TraceError),
    #[error(
        "only a solution of up to {MOST_TREE_MOVES} moves can be explained here; choose fewer disks"
    )]
    TooLongToExplain,
    #[error("this request_id was used for a write with other content; use a new one")]
    RequestIdReused,
    #[error("{0} moves are too many for one message; send at most {MOVES_PER_MESSAGE} at a time")]
    TooManyMoves(usize),
    #[error("CheckText takes at most 4 MiB of text; for more, use `hanoi check` or CheckMoves")]
    TextTooLong,
    #[error("the message is larger than 4 MiB; send at most {MOVES_PER_MESSAGE} moves at a time")]
    MessageTooLarge,
    #[error("there is no session \"{0}\"")]
    SessionNotFound(String),
    #[error("the session is at revision {actual}, not {expected}")]
    StaleRevision { expected: u64, actual: u64 },
    #[error("the session is at revision {actual}, and has not reached {asked}")]
    FutureRevision { asked: u64, actual: u64 },
    #[error(
        "the database has gone back in time, and has lost writes to this session that you may have seen; open it again"
    )]
    HistoryLost,
    #[error("{}", undo_message(*asked, *standing))]
    NothingToUndo { asked: u64, standing: u64 },
    #[error("the puzzle is already solved, so there is no next move")]
    AlreadySolved,
    #[error("this server needs a valid token")]
    BadToken,
    #[error("only the session's owner may {0}")]
    NotOwner(&'static str),
    #[error("only an admin may {0}")]
    NotAdmin(&'static str),
    #[error(
        "the server's tokens file has no name \"{0}\"; if it was added just now, restart the server or send it SIGHUP"
    )]
    UnknownName(String),
    #[error("no work is set under the label \"{0}\"")]
    AssignmentNotFound(String),
    #[error(
        "another puzzle is set under the label \"{0}\"; use another label, or unassign that one"
    )]
    LabelTaken(String),
    #[error(
        "the server knows no students; start it with the --tokens file that `hanoi-server roster` makes"
    )]
    NoStudents,
    #[error("the token of this stream has been withdrawn")]
    TokenWithdrawn,
    #[error("the server is full, at {}; delete one, or raise --max-sessions", counted(.0, "session"))]
    TooManySessions(u32),
    #[error(
        "a session holds at most {MOVES_PER_SESSION} moves, undone ones included; start a new one from this position"
    )]
    SessionLogFull,
    #[error("the server has its limit of {}; try later, or raise --max-streams", counted(.0, "open stream"))]
    TooManyStreams(u32),
    #[error("your name has its limit of {}; close one", counted(.0, "open stream"))]
    TooManyStreamsForName(u32),
    #[error(
        "the server has all the connections that it allows; try later, or raise --max-connections"
    )]
    TooManyConnections,
    #[error("the server's disk is full, so the write was not made")]
    StorageFull,
    #[error("the server could not use its data, as when a disk is full or failing: {0}")]
    StorageFailed(String),
    #[error("the server is busy, because {0}; try again")]
    Busy(&'static str),
    #[error(
        "you are over your share of the server's {0}; finish or close some calls, and try again"
    )]
    OverShare(&'static str),
    #[error("the server cannot reach its database; try again")]
    DatabaseUnavailable,
    #[error("the deadline of the call has passed")]
    DeadlineExceeded,
    #[error("the server is stopping")]
    ShuttingDown,
    #[error("the server met a fault of its own; its log has the details")]
    Internal,
}

fn undo_message(asked: u64, standing: u64) -> String {
    match standing {
        0 => "there is nothing to undo".to_owned(),
        _ => format!("cannot undo {asked} moves: the session has only {standing}"),
    }
}

impl Error {
    pub fn invalid(why: impl ToString) -> Self {
        Self::InvalidRequest(why.to_string())
    }

    /// What is stored is not what any release writes.
    pub fn damaged(what: impl std::fmt::Display) -> Self {
        tracing::error!("the stored data is damaged: {what}");
        Self::StorageFailed(what.to_string())
    }
}

impl From<Error> for Status {
    fn from(error: Error) -> Self {
        use {Code as C, Error as E, ErrorReason as R};
        let (code, reason) = match &error {
            E::InvalidRequest(_) => (C::InvalidArgument, R::InvalidRequest),
            E::InvalidPuzzle(InvalidPuzzle::Spec(SpecError::TooLarge(_)))
            | E::TooLongToExplain
            | E::Tasks(TaskError::TooLarge(_))
            | E::Solve(SolveError::TooLarge(_)) => (C::InvalidArgument, R::PuzzleTooLarge),
            E::InvalidPuzzle(_) | E::Tasks(TaskError::Spec(_)) => {
                (C::InvalidArgument, R::InvalidPuzzle)
            }
            E::Tasks(TaskError::TooFew { .. }) => (C::InvalidArgument, R::TooFewTasks),
            E::Tasks(_) => (C::InvalidArgument, R::InvalidRequest),
            E::Solve(SolveError::NotServed { .. }) | E::Trace(_) => {
                (C::InvalidArgument, R::AlgorithmNotApplicable)
            }
            E::Solve(SolveError::CannotSeek(_)) => (C::InvalidArgument, R::AlgorithmCannotSeek),
            E::Solve(SolveError::DeadEnd) => (C::FailedPrecondition, R::DeadEnd),
            E::RequestIdReused => (C::InvalidArgument, R::RequestIdReused),
            E::TooManyMoves(_) => (C::InvalidArgument, R::TooManyMoves),
            E::TextTooLong => (C::InvalidArgument, R::TextTooLong),
            E::MessageTooLarge => (C::InvalidArgument, R::MessageTooLarge),
            E::SessionNotFound(_) => (C::NotFound, R::SessionNotFound),
            E::StaleRevision { .. } => (C::Aborted, R::StaleRevision),
            E::FutureRevision { .. } | E::HistoryLost => (C::OutOfRange, R::FutureRevision),
            E::NothingToUndo { .. } => (C::FailedPrecondition, R::NothingToUndo),
            E::AlreadySolved => (C::FailedPrecondition, R::AlreadySolved),
            E::BadToken | E::TokenWithdrawn => (C::Unauthenticated, R::BadToken),
            E::NotOwner(_) => (C::PermissionDenied, R::NotOwner),
            E::UnknownName(_) => (C::InvalidArgument, R::UnknownName),
            E::AssignmentNotFound(_) => (C::NotFound, R::AssignmentNotFound),
            E::LabelTaken(_) => (C::AlreadyExists, R::LabelTaken),
            E::NoStudents => (C::FailedPrecondition, R::NoStudents),
            E::NotAdmin(_) => (C::PermissionDenied, R::NotAdmin),
            E::TooManySessions(_) => (C::ResourceExhausted, R::TooManySessions),
            E::SessionLogFull => (C::ResourceExhausted, R::SessionLogFull),
            E::TooManyStreams(_) => (C::ResourceExhausted, R::TooManyStreams),
            E::TooManyStreamsForName(_) => (C::ResourceExhausted, R::TooManyStreamsForName),
            E::TooManyConnections => (C::ResourceExhausted, R::TooManyConnections),
            E::StorageFull => (C::ResourceExhausted, R::StorageFull),
            E::StorageFailed(_) => (C::Internal, R::StorageFailed),
            E::Busy(_) | E::OverShare(_) => (C::Unavailable, R::ServerBusy),
            E::DatabaseUnavailable => (C::Unavailable, R::DatabaseUnavailable),
            E::DeadlineExceeded => (C::DeadlineExceeded, R::DeadlineExceeded),
            E::ShuttingDown => (C::Unavailable, R::ShuttingDown),
            E::Internal => (C::Internal, R::Internal),
        };
        reason.status(code, error.to_string())
    }
}
