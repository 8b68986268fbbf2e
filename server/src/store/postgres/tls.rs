//! Setting up TLS to the database.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustls::crypto::aws_lc_rs;
use rustls::pki_types::pem::{self, PemObject};
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use rustls::version::TLS13;
use rustls::{ClientConfig, DEFAULT_VERSIONS, RootCertStore};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::certificate::{Verifier, Verify};
use super::error::DatabaseError;

#[derive(Clone, Default)]
pub struct TlsSettings {
    pub verify: Verify,
    /// With none, the system's authorities are trusted.
    pub roots: Option<PathBuf>,
    /// With its key, what this server shows the database.
    pub certificate: Option<PathBuf>,
    pub key: Option<PathBuf>,
    pub needs_tls13: bool,
}

impl TlsSettings {
    pub fn connector(&self) -> Result<MakeRustlsConnect, DatabaseError> {
        let trusted = match (&self.roots, self.verify) {
            (Some(path), _) => certificates(path)?,
            (None, Verify::Nothing) => Vec::new(),
            (None, _) => rustls_native_certs::load_native_certs().certs,
        };
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(trusted.iter().cloned());
        let provider = Arc::new(aws_lc_rs::default_provider());
        let algorithms = provider.signature_verification_algorithms;
        let unusable = |error: rustls::Error| DatabaseError::Url(error.to_string());
        let versions = if self.needs_tls13 { &[&TLS13][..] } else { DEFAULT_VERSIONS };
        let builder = ClientConfig::builder_with_provider(Arc::clone(&provider))
            .with_protocol_versions(versions)
            .map_err(unusable)?
            .dangerous()
            .with_custom_certificate_verifier(Arc::new(Verifier {
                verify: self.verify,
                has_own_roots: self.roots.is_some(),
                trusted,
                roots,
                algorithms,
            }));
        let mut config = match (&self.certificate, &self.key) {
            (None, None) => builder.with_no_client_auth(),
            (Some(certificate), Some(key)) => {
                let key = PrivateKeyDer::from_pem_file(key).map_err(unreadable(key))?;
                // `with_client_auth_cert` would parse the certificate, and so refuse one of version 1.
                let key = provider.key_provider.load_private_key(key).map_err(unusable)?;
                let own =
                    SingleCertAndKey::from(CertifiedKey::new(certificates(certificate)?, key));
                builder.with_client_cert_resolver(Arc::new(own))
            }
            _ => return Err(DatabaseError::Url("give both sslcert and sslkey, or neither".into())),
        };
        config.alpn_protocols = vec![b"postgresql".to_vec()];
        Ok(MakeRustlsConnect::new(config))
    }
}

fn unreadable(path: &Path) -> impl Fn(pem::Error) -> DatabaseError {
    move |error| DatabaseError::Url(format!("cannot read {} as PEM: {error}", path.display()))
}

fn certificates(path: &Path) -> Result<Vec<CertificateDer<'static>>, DatabaseError> {
    let all = CertificateDer::pem_file_iter(path).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    all.and_then(|all| if all.is_empty() { Err(pem::Error::NoItemsFound) } else { Ok(all) })
        .map_err(unreadable(path))
}
