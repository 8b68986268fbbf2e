//! From an address as people type it to an endpoint.

use std::path::Path;

use hanoi_proto::transport;
use hanoi_puzzle::text::{escape, excerpt};
use tonic::transport::{Certificate, ClientTlsConfig, Endpoint, Uri};

use super::error::{Error, ErrorKind, Result, root_cause};

/// Where a server listens unless it is told otherwise.
pub const DEFAULT_SERVER: &str = "127.0.0.1:50051";
const DEFAULT_PORT: u16 = 50051;

/// One for each address of a list with commas, and never none.
pub(super) fn endpoints(list: &str, ca_cert: Option<&Path>) -> Result<Vec<Endpoint>> {
    let list = list.trim().trim_matches(',');
    list.split(',')
        .map(|address| endpoint(address.trim(), ca_cert).map(transport::tune_client))
        .collect()
}

/// Whether every address in `list` is the server at `url`, reached in the same way. With
/// `ca_cert`, an address with no scheme is reached by TLS.
pub fn is_same_server(list: &str, ca_cert: Option<&Path>, url: &str) -> bool {
    let origin = |uri: &Uri| {
        let is_secure = uri.scheme_str() == Some("https");
        let port = uri.port_u16().unwrap_or(if is_secure { 443 } else { 80 });
        (is_secure, uri.host().map(str::to_ascii_lowercase), port)
    };
    let (Ok(endpoints), Ok(url)) = (endpoints(list, ca_cert), url.parse()) else { return false };
    endpoints.iter().all(|endpoint| origin(endpoint.uri()) == origin(&url))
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

    let tls = ClientTlsConfig::new().domain_name(authority.host().trim_matches(['[', ']']));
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
