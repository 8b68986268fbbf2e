//! The one table of which errors are worth a retry.

use tonic::{Code, Status};

use crate::v1::ErrorReason;

/// gRPC's header for a call that has been sent before. Its value is how often.
pub const RETRY_HEADER: &str = "grpc-previous-rpc-attempts";

/// Whether a failed call is worth making again, here or at another server of the same database.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Retry {
    /// It would fail in the same way, or someone must act first.
    Never,
    /// It was not carried out, and may be after a pause.
    Later,
    /// A write may or may not have been made. Sending it with the same request id settles that.
    InDoubt,
}

impl Retry {
    /// What to do about `status`.
    pub fn of(status: &Status) -> Self {
        use ErrorReason as R;
        match (ErrorReason::of(status), status.code()) {
            (Some(R::ServerBusy | R::TooManyConnections), _) => Self::Later,
            // A commit that reported an error may have been made all the same.
            (Some(R::ShuttingDown | R::DatabaseUnavailable | R::StorageFailed), _) => Self::InDoubt,
            (Some(_), _) => Self::Never,
            // A server that dies shows under several codes, and h2 reports too many small unread
            // frames as RESOURCE_EXHAUSTED.
            (None, Code::Unavailable | Code::Unknown | Code::Internal) => Self::InDoubt,
            (None, Code::Cancelled | Code::ResourceExhausted) => Self::InDoubt,
            // A proxy that stops waiting cannot tell whether the server went on.
            (None, Code::DeadlineExceeded) => Self::InDoubt,
            (None, _) => Self::Never,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_is_the_one_in_the_api() {
        let api = include_str!("../hanoi/v1/hanoi.proto");
        let table = api.split("These are worth a retry").nth(1).unwrap();
        let (later, in_doubt) = table.split_once("not carried out").unwrap();
        let in_doubt = in_doubt.split("enum").next().unwrap();
        for reason in (1..).map_while(|number| ErrorReason::try_from(number).ok()) {
            let name = reason.as_str_name().trim_start_matches("ERROR_REASON_");
            let expected = match (later.contains(name), in_doubt.contains(name)) {
                (true, _) => Retry::Later,
                (_, true) => Retry::InDoubt,
                _ => Retry::Never,
            };
            assert_eq!(
                Retry::of(&reason.status(Code::Internal, String::new())),
                expected,
                "{name}"
            );
        }
        assert_eq!(Retry::of(&Status::unknown("h2")), Retry::InDoubt);
        assert_eq!(Retry::of(&Status::deadline_exceeded("a proxy")), Retry::InDoubt);
        assert_eq!(Retry::of(&Status::unimplemented("")), Retry::Never);
    }
}
