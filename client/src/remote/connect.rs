//! From an address to a connection.

use std::path::Path;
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

use super::error::{Error, ErrorKind, Result, root_cause};

/// Where a server listens unless it is told otherwise.
pub const DEFAULT_SERVER: &str = "127.0.0.1:50051";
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
    /// `server` is like `host:port`, with `https://` or a `ca_cert` (PEM) for TLS. This needs a
    /// Tokio runtime, and does not wait for the server.
    pub fn new(server: &str, token: Option<&str>, ca_cert: Option<&Path>) -> Result<Self> {
        let (endpoint, bearer) = (endpoint(server.trim(), ca_cert)?, bearer(token)?);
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

fn endpoint(given: &str, ca_cert: Option<&Path>) -> Result<Endpoint> {
    let invalid =
        || Error::new(ErrorKind::BadAddress, format_args!("\"{}\" is no address", excerpt(given)));
    let uri: Uri = given.parse().map_err(|_| invalid())?;
    let authority = uri
        .authority()
        .filter(|authority| !authority.as_str().contains('@'))
        .ok_or_else(invalid)?;
    if authority.port_u16().is_none() && authority.as_str() != authority.host() {
        return Err(invalid());
    }
    let is_secure = match (uri.scheme_str(), ca_cert) {
        (Some("http"), Some(_)) => {
            return Err(Error::new(
                ErrorKind::BadCertificate,
                "a certificate is for TLS, but the address says http://",
            ));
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
    let tls = match ca_cert {
        Some(path) => {
            let unreadable = |error| {
                Error::new(
                    ErrorKind::BadCertificate,
                    format_args!(
                        "cannot read the certificate {}: {error}",
                        escape(&path.to_string_lossy())
                    ),
                )
            };
            let bytes = std::fs::read(path).map_err(unreadable)?;
            if transport::is_der(&bytes) {
                return Err(Error::new(
                    ErrorKind::BadCertificate,
                    "the certificate is in DER; `openssl x509 -inform der` converts it",
                ));
            }
            tls.ca_certificate(Certificate::from_pem(bytes))
        }
        None => tls.with_native_roots(),
    };
    let unusable = |error| {
        Error::new(
            ErrorKind::BadCertificate,
            format_args!("cannot set up TLS: {}", root_cause(&error)),
        )
    };
    endpoint.tls_config(tls).map_err(unusable)
}

fn bearer(token: Option<&str>) -> Result<Bearer> {
    let Some(token) = token.map(str::trim).filter(|token| !token.is_empty()) else {
        return Ok(Bearer(None));
    };
    let value = format!("Bearer {token}").parse::<AsciiMetadataValue>();
    let mut value = value.map_err(|_| {
        Error::new(ErrorKind::Invalid, "a token is made of visible ASCII characters")
    })?;
    value.set_sensitive(true);
    Ok(Bearer(Some(value)))
}
