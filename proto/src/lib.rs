//! The gRPC API of Hanoi: the generated code, and conversions to and from the puzzle's types.

mod check;
mod convert;
mod results;
mod retry;
mod tasks;
mod verdict;

pub mod limits;
pub mod transport;

use tonic_types::{ErrorDetails, StatusExt};

pub use check::InvalidCheck;
pub use convert::InvalidPuzzle;
pub use results::ResultRow;
pub use retry::{RETRY_HEADER, Retry};

/// The messages, client and server generated from `hanoi/v1/hanoi.proto`.
#[allow(missing_docs, clippy::large_enum_variant)]
pub mod v1 {
    tonic::include_proto!("hanoi.v1");
}

/// The encoded `FileDescriptorSet` of the API, for reflection.
pub const DESCRIPTORS: &[u8] = tonic::include_file_descriptor_set!("descriptors");

const ERROR_DOMAIN: &str = "hanoi";
const ERROR_PREFIX: &str = "ERROR_REASON_";

impl v1::ErrorReason {
    /// The reason in a status's `ErrorInfo`, if it has one that this release knows.
    pub fn of(status: &tonic::Status) -> Option<Self> {
        let info = status.get_details_error_info().filter(|info| info.domain == ERROR_DOMAIN)?;
        Self::from_str_name(&format!("{ERROR_PREFIX}{}", info.reason))
    }

    /// A status that carries this reason.
    pub fn status(self, code: tonic::Code, message: String) -> tonic::Status {
        let reason = self.as_str_name().trim_start_matches(ERROR_PREFIX);
        let details = ErrorDetails::with_error_info(reason, ERROR_DOMAIN, []);
        tonic::Status::with_error_details(code, message, details)
    }
}

impl v1::RefusalReason {
    /// The name without its prefix, such as `EMPTY_PEG`.
    pub fn name(self) -> &'static str {
        &self.as_str_name()["REFUSAL_REASON_".len()..]
    }
}
