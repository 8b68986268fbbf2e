//! What the status of a failed call says, in the words of an [`Error`].

use std::io;

use hanoi_proto::v1::ErrorReason;
use hanoi_puzzle::text::escape;
use tonic::{Code, ConnectError, Status};

use super::error::{Error, ErrorKind, causes, root_cause};

/// `address` is the server that gave `status`, or all of them if none is there.
pub(super) fn explain(status: &Status, address: &str, has_answered: bool) -> Error {
    use {ErrorKind as K, ErrorReason as R};
    let own_words = || escape(status.message());
    let (kind, message) = match ErrorReason::of(status) {
        Some(R::DeadEnd | R::NothingToUndo | R::AlreadySolved) => (K::Refused, own_words()),
        Some(R::SessionNotFound) => (K::SessionNotFound, own_words()),
        Some(R::AssignmentNotFound) => (K::AssignmentNotFound, own_words()),
        Some(R::StaleRevision) => (K::StaleRevision, own_words()),
        Some(R::BadToken) => (K::BadToken, own_words()),
        Some(_) if status.code() == Code::InvalidArgument => (K::Invalid, own_words()),
        Some(_) => (K::Unavailable, own_words()),
        None if status.code() == Code::Unimplemented => (
            K::Unavailable,
            format!("the server at {address} lacks this call; it is too old, or no Hanoi server"),
        ),
        None if has_answered => {
            (K::Unavailable, format!("lost the server at {address}: {}", root_cause(status)))
        }
        None if is_refused_connection(status) => (K::NoServer, format!("no server at {address}")),
        None => {
            (K::Unusable, format!("cannot use the server at {address}: {}", root_cause(status)))
        }
    };
    Error::new(kind, message)
}

fn has_cause(status: &Status, kind: io::ErrorKind) -> bool {
    causes(status)
        .filter_map(|cause| cause.downcast_ref::<io::Error>())
        .any(|error| error.kind() == kind)
}

pub(super) fn is_refused_connection(status: &Status) -> bool {
    has_cause(status, io::ErrorKind::ConnectionRefused)
}

pub(super) fn is_silence(status: &Status) -> bool {
    has_cause(status, io::ErrorKind::TimedOut)
}

pub(super) fn was_never_sent(status: &Status) -> bool {
    causes(status).any(|cause| cause.is::<ConnectError>())
}
