//! The figures that the server reports. They cost next to nothing until a recorder is installed.

use std::time::{Duration, Instant};

use hanoi_proto::v1::RefusalReason;
use hanoi_puzzle::Refusal;
use metrics::{counter, gauge, histogram};
use tonic::Code;

/// By number.
#[rustfmt::skip]
const CODES: [&str; 17] = [
    "OK", "CANCELLED", "UNKNOWN", "INVALID_ARGUMENT", "DEADLINE_EXCEEDED", "NOT_FOUND",
    "ALREADY_EXISTS", "PERMISSION_DENIED", "RESOURCE_EXHAUSTED", "FAILED_PRECONDITION", "ABORTED",
    "OUT_OF_RANGE", "UNIMPLEMENTED", "INTERNAL", "UNAVAILABLE", "DATA_LOSS", "UNAUTHENTICATED",
];

pub fn sessions(count: u64) {
    gauge!("hanoi_sessions").set(count as f64);
}

pub fn open_streams(count: u32) {
    gauge!("hanoi_open_streams").set(count);
}

pub fn page_request(status: http::StatusCode) {
    counter!("hanoi_page_requests_total", "status" => status.as_str().to_owned()).increment(1);
}

pub fn moves_accepted(count: usize) {
    counter!("hanoi_moves_accepted_total").increment(count as u64);
}

pub fn move_refused(refusal: &Refusal) {
    let reason = RefusalReason::from(refusal.reason()).name();
    counter!("hanoi_moves_refused_total", "reason" => reason).increment(1);
}

pub fn commit(took: Duration) {
    histogram!("hanoi_commit_duration_seconds").record(took);
}

/// Reports a call when dropped, so that one whose caller left is counted too.
pub struct CallTimer {
    method: &'static str,
    started: Instant,
    code: Code,
}

impl CallTimer {
    /// `method` is from a fixed list, or callers could make up any number of series.
    pub fn start(method: &'static str) -> Self {
        Self { method, started: Instant::now(), code: Code::Cancelled }
    }

    pub fn ends_with(&mut self, code: Code) {
        self.code = code;
    }
}

impl Drop for CallTimer {
    fn drop(&mut self) {
        let (method, code) = (self.method, CODES[self.code as usize]);
        counter!("hanoi_calls_total", "method" => method, "code" => code).increment(1);
        histogram!("hanoi_call_duration_seconds", "method" => method)
            .record(self.started.elapsed());
    }
}
