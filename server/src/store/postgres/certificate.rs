//! Checking the database's certificate as far as the URL asks.
//!
//! PostgreSQL's manual makes certificates of X.509 version 1, or with no subjectAltName. webpki
//! reads neither kind, so the key and the dates are read by another parser.

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{
    WebPkiSupportedAlgorithms, verify_tls12_signature, verify_tls13_signature,
    verify_tls13_signature_with_raw_key,
};
use rustls::pki_types::{CertificateDer, ServerName, SignatureVerificationAlgorithm, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{CertificateError, DigitallySignedStruct, Error, RootCertStore, SignatureScheme};
use x509_cert::certificate::TbsCertificate;
use x509_cert::der::{Decode, Encode};
use x509_cert::ext::pkix::SubjectAltName;
use x509_cert::{Certificate, Version};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Verify {
    #[default]
    Nothing,
    Chain,
    ChainAndName,
}

#[derive(Debug)]
pub struct Verifier {
    pub verify: Verify,
    pub trusted: Vec<CertificateDer<'static>>,
    pub roots: RootCertStore,
    pub algorithms: WebPkiSupportedAlgorithms,
}

fn fields(leaf: &CertificateDer<'_>) -> Option<TbsCertificate> {
    Certificate::from_der(leaf).ok().map(|certificate| certificate.tbs_certificate)
}

fn version_1_fields(leaf: &CertificateDer<'_>) -> Option<TbsCertificate> {
    fields(leaf).filter(|fields| fields.version == Version::V1)
}

/// Adds the remedy to an error that comes from a certificate's old form.
fn with_advice(error: Error, leaf: &CertificateDer<'_>) -> Error {
    match fields(leaf).is_some_and(|fields| matches!(fields.get::<SubjectAltName>(), Ok(None))) {
        true => Error::General(format!(
            "{error}; to be verified, the database's certificate needs a subjectAltName: make it again with \
             `openssl req -addext subjectAltName=DNS:HOST`, and sign it with `openssl x509 -req -copy_extensions copy`"
        )),
        false => error,
    }
}

impl Verifier {
    fn check(
        &self,
        leaf: &CertificateDer<'_>,
        chain: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        now: UnixTime,
    ) -> Result<(), Error> {
        // `openssl req -x509` marks its certificate as an authority, which webpki takes for no server's.
        if self.trusted.contains(leaf) {
            let validity = fields(leaf).ok_or(CertificateError::BadEncoding)?.validity;
            if now.as_secs() < validity.not_before.to_unix_duration().as_secs() {
                return Err(CertificateError::NotValidYet.into());
            } else if now.as_secs() > validity.not_after.to_unix_duration().as_secs() {
                return Err(CertificateError::Expired.into());
            }
        } else {
            let leaf = ParsedCertificate::try_from(leaf)?;
            verify_server_cert_signed_by_trust_anchor(
                &leaf,
                &self.roots,
                chain,
                now,
                self.algorithms.all,
            )?;
        }
        match self.verify {
            Verify::ChainAndName => verify_server_name(&ParsedCertificate::try_from(leaf)?, name),
            Verify::Chain | Verify::Nothing => Ok(()),
        }
    }
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        leaf: &CertificateDer<'_>,
        chain: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        _ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        if self.verify != Verify::Nothing {
            self.check(leaf, chain, name, now).map_err(|error| with_advice(error, leaf))?;
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        leaf: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        let Some(fields) = version_1_fields(leaf) else {
            return verify_tls12_signature(message, leaf, signature, &self.algorithms);
        };
        // In TLS 1.2 a scheme may stand for several algorithms, of which the key fits one.
        let key = fields.subject_public_key_info.subject_public_key.raw_bytes();
        let verifies = |algorithm: &&dyn SignatureVerificationAlgorithm| {
            algorithm.verify_signature(key, message, signature.signature()).is_ok()
        };
        let is_signed = self
            .algorithms
            .mapping
            .iter()
            .any(|(scheme, all)| *scheme == signature.scheme && all.iter().any(verifies));
        is_signed
            .then(HandshakeSignatureValid::assertion)
            .ok_or(CertificateError::BadSignature.into())
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        leaf: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        let Some(fields) = version_1_fields(leaf) else {
            return verify_tls13_signature(message, leaf, signature, &self.algorithms);
        };
        let key =
            fields.subject_public_key_info.to_der().map_err(|_| CertificateError::BadEncoding)?;
        verify_tls13_signature_with_raw_key(message, &key.into(), signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
