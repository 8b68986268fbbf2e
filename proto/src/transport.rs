//! HTTP/2 settings that suit this API, for both ends.
//!
//! Windows are fixed, since adaptive ones fall back to 64 KiB. A connection's is far above a
//! stream's, so that stalled streams do not block the others. That also widens h2's allowance for
//! unread small frames, past which it closes the connection.

use std::time::Duration;

use tonic::transport::{Endpoint, Server};

/// How much of a request a server takes before it reads any. A call that waits holds this much.
pub const SERVER_STREAM_WINDOW: u32 = 1 << 17;
const FRAME_BYTES: u32 = 1 << 18;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
/// gRPC lets servers and proxies close a connection that pings more often than this.
const PING_EVERY: Duration = Duration::from_secs(5 * 60);

/// `endpoint` with windows for long streams, and pings within gRPC's policy.
pub fn tune_client(endpoint: Endpoint) -> Endpoint {
    endpoint
        .initial_stream_window_size(1 << 20)
        .initial_connection_window_size(1 << 28)
        .max_frame_size(FRAME_BYTES)
        .connect_timeout(CONNECT_TIMEOUT)
        .http2_keep_alive_interval(PING_EVERY)
        .keep_alive_timeout(Duration::from_secs(20))
}

/// A server builder that allows `concurrent_calls` on each connection.
pub fn tuned_server(concurrent_calls: u32) -> Server {
    Server::builder()
        .initial_stream_window_size(SERVER_STREAM_WINDOW)
        .initial_connection_window_size(1 << 29)
        .max_frame_size(FRAME_BYTES)
        .max_concurrent_streams(concurrent_calls)
        // tonic's default switches off hyper's guard against floods of resets.
        .http2_max_local_error_reset_streams(Some(1024))
        // A client that cancels all its calls at once must not lose its connection.
        .http2_max_pending_accept_reset_streams(Some(concurrent_calls as usize))
        .http2_keepalive_interval(Some(Duration::from_secs(30)))
        .http2_keepalive_timeout(Some(Duration::from_secs(30)))
}

/// Whether a certificate or a key is in the binary encoding, where TLS here takes only PEM.
pub fn is_der(bytes: &[u8]) -> bool {
    bytes.first() == Some(&0x30) && !bytes.is_ascii()
}
