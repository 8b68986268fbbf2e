//! From the global flags to a connection.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use hanoi_proto::transport;
use hanoi_proto::v1::hanoi_service_client::HanoiServiceClient;
use hanoi_puzzle::text::{escape, excerpt};
use tonic::metadata::AsciiMetadataValue;
use tonic::service::Interceptor;
use tonic::service::interceptor::InterceptedService;
use tonic::transport::{Certificate, Channel, ClientTlsConfig, Endpoint, Uri};
use tonic::{Request, Status};

use crate::args::Global;
use crate::failure::{Failure, Result};

const DEFAULT_PORT: u16 = 50051;
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(5);

pub type Client = HanoiServiceClient<InterceptedService<Channel, Bearer>>;

/// One connection, made at the first call and made again whenever it breaks.
#[derive(Clone)]
pub struct Remote {
    pub(super) client: Client,
    pub(super) address: Arc<str>,
    /// The server has answered before, so a failure to reach it may pass.
    pub(super) has_answered: Arc<AtomicBool>,
    /// Never give up on a server that has answered before.
    pub(super) tireless: bool,
}

#[derive(Clone)]
pub struct Bearer(Option<AsciiMetadataValue>);

impl Interceptor for Bearer {
    fn call(&mut self, mut request: Request<()>) -> Result<Request<()>, Status> {
        if let Some(value) = &self.0 {
            request.metadata_mut().insert("authorization", value.clone());
        }
        Ok(request)
    }
}

impl Remote {
    pub async fn new(global: &Global) -> Result<Self> {
        let (endpoint, bearer) = match global.local {
            true => (local_endpoint().await?, Bearer(None)),
            false => (endpoint(global)?, bearer(global.token.as_deref())?),
        };
        let address = endpoint.uri().authority().map_or("", |authority| authority.as_str()).into();
        let channel = transport::tune_client(endpoint).connect_lazy();
        let client = HanoiServiceClient::with_interceptor(channel, bearer);
        Ok(Self { client, address, has_answered: Arc::default(), tireless: false })
    }

    /// The same connection, for someone who is looking at the screen and can quit.
    pub fn tireless(&self) -> Self {
        Self { tireless: true, ..self.clone() }
    }
}

#[cfg(feature = "local")]
async fn local_endpoint() -> Result<Endpoint> {
    Endpoint::from_shared(format!("http://{}", super::local::start().await?))
        .map_err(Failure::unavailable)
}

#[cfg(not(feature = "local"))]
async fn local_endpoint() -> Result<Endpoint> {
    Err(Failure::usage(
        "this build has no --local; start `hanoi-server`, or build with the `local` feature",
    ))
}

fn endpoint(global: &Global) -> Result<Endpoint> {
    let given = global.server.trim();
    let invalid = || {
        Failure::usage(format_args!(
            "\"{}\" is no address; --server is like 127.0.0.1:50051 or https://example.org:50051",
            excerpt(given)
        ))
    };
    let uri: Uri = given.parse().map_err(|_| invalid())?;
    let authority = uri
        .authority()
        .filter(|authority| !authority.as_str().contains('@'))
        .ok_or_else(invalid)?;
    if authority.port_u16().is_none() && authority.as_str() != authority.host() {
        return Err(invalid());
    }
    let is_secure = match (uri.scheme_str(), &global.ca_cert) {
        (Some("http"), Some(_)) => {
            return Err(Failure::usage("--ca-cert is for TLS, but --server says http://"));
        }
        (Some("http"), None) | (None, None) => false,
        (Some("https"), _) | (None, Some(_)) => true,
        (Some(_), _) => return Err(invalid()),
    };
    let port = if uri.scheme().is_none() && authority.port().is_none() {
        format!(":{DEFAULT_PORT}")
    } else {
        String::new()
    };
    let scheme = if is_secure { "https" } else { "http" };
    let endpoint =
        Endpoint::from_shared(format!("{scheme}://{authority}{port}")).map_err(|_| invalid())?;
    if !is_secure {
        return Ok(endpoint);
    }

    let tls = ClientTlsConfig::new()
        .timeout(HANDSHAKE_TIMEOUT)
        .domain_name(authority.host().trim_matches(['[', ']']));
    let tls = match &global.ca_cert {
        Some(path) => {
            let unreadable = |error| {
                Failure::usage(format_args!(
                    "cannot read --ca-cert {}: {error}",
                    escape(&path.to_string_lossy())
                ))
            };
            tls.ca_certificate(Certificate::from_pem(std::fs::read(path).map_err(unreadable)?))
        }
        None => tls.with_native_roots(),
    };
    let unusable = |error| {
        Failure::usage(format_args!(
            "cannot set up TLS: {}; --ca-cert takes a PEM file",
            super::retry::root_cause(&error)
        ))
    };
    endpoint.tls_config(tls).map_err(unusable)
}

fn bearer(token: Option<&str>) -> Result<Bearer> {
    let Some(token) = token.map(str::trim).filter(|token| !token.is_empty()) else {
        return Ok(Bearer(None));
    };
    let value = format!("Bearer {token}").parse::<AsciiMetadataValue>();
    let mut value =
        value.map_err(|_| Failure::usage("a token is made of visible ASCII characters"))?;
    value.set_sensitive(true);
    Ok(Bearer(Some(value)))
}
