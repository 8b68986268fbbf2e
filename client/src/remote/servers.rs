//! The servers that a client may call, and which of them it calls first.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use hanoi_proto::RETRY_HEADER;
use hanoi_proto::v1::hanoi_service_client::HanoiServiceClient;
use tonic::metadata::AsciiMetadataValue;
use tonic::service::Interceptor;
use tonic::service::interceptor::InterceptedService;
use tonic::transport::Channel;
use tonic::{Request, Status};

use super::address::endpoints;
use super::connection::Connection;
use super::error::{Error, ErrorKind, Result};

pub(super) type Client = HanoiServiceClient<InterceptedService<Channel, Headers>>;

/// A server, or several on one database. Its clones share their connections.
#[derive(Clone)]
pub struct Remote {
    pub(super) servers: Arc<Servers>,
    /// Never give up on servers that have answered before.
    pub(super) retries_forever: bool,
}

pub(super) struct Servers {
    pub connections: Vec<Connection>,
    /// The one to try first.
    pub current: AtomicUsize,
    /// One has answered before, so a failure to reach them may pass.
    pub has_answered: AtomicBool,
    bearer: Option<AsciiMetadataValue>,
}

impl Remote {
    /// `server` is like `host:port`, with `https://` or a `ca_cert` (PEM) for TLS, or several such
    /// addresses with commas between. This needs a Tokio runtime, and does not wait for a server.
    pub fn new(server: &str, token: Option<&str>, ca_cert: Option<&Path>) -> Result<Self> {
        let connections = endpoints(server, ca_cert)?.into_iter().map(Connection::new).collect();
        let token = token.map(str::trim).filter(|token| !token.is_empty());
        let (bearer, (current, has_answered)) =
            (token.map(bearer).transpose()?, Default::default());
        let servers = Arc::new(Servers { connections, current, has_answered, bearer });
        Ok(Self { servers, retries_forever: false })
    }

    /// The same connections, for someone who is looking at the screen and can quit.
    pub fn retrying_forever(&self) -> Self {
        Self { retries_forever: true, ..self.clone() }
    }
}

impl Servers {
    /// `sent_before` is how many earlier copies of the call may have arrived.
    pub fn client(&self, index: usize, sent_before: u32) -> Client {
        let headers = Headers { bearer: self.bearer.clone(), sent_before };
        HanoiServiceClient::with_interceptor(self.connections[index].channel(), headers)
    }

    /// Later calls start at the next server, unless another call has moved on already.
    pub fn move_on_from(&self, index: usize) {
        let next = (index + 1) % self.connections.len();
        let _ = self.current.compare_exchange(index, next, Relaxed, Relaxed);
    }
}

#[derive(Clone)]
pub(super) struct Headers {
    bearer: Option<AsciiMetadataValue>,
    sent_before: u32,
}

impl Interceptor for Headers {
    fn call(&mut self, mut request: Request<()>) -> Result<Request<()>, Status> {
        if let Some(value) = &self.bearer {
            request.metadata_mut().insert("authorization", value.clone());
        }
        if self.sent_before > 0 {
            request.metadata_mut().insert(RETRY_HEADER, self.sent_before.into());
        }
        Ok(request)
    }
}

fn bearer(token: &str) -> Result<AsciiMetadataValue> {
    let invalid = |_| Error::new(ErrorKind::Invalid, "a token is made of visible ASCII characters");
    let mut value = format!("Bearer {token}").parse::<AsciiMetadataValue>().map_err(invalid)?;
    value.set_sensitive(true);
    Ok(value)
}
