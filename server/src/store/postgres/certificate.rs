//! Checking the database's certificate as far as the URL asks.
//!
//! PostgreSQL's manual makes certificates of X.509 version 1, or with no subjectAltName. webpki
//! reads neither kind, so their fields are read by another parser.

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
use x509_cert::spki::ObjectIdentifier;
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
    /// The operator named the authorities. Only then may a certificate be of an old form.
    pub has_own_roots: bool,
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

fn has_no_alt_name(fields: &TbsCertificate) -> bool {
    matches!(fields.get::<SubjectAltName>(), Ok(None))
}

/// Adds the remedy to an error that may come from a certificate's old form.
fn with_advice(error: Error, leaf: &CertificateDer<'_>) -> Error {
    match fields(leaf).as_ref().is_some_and(has_no_alt_name) {
        true => Error::General(format!(
            "{error}; the database's certificate has no subjectAltName, so sslrootcert must hold it or \
             the certificate that signed it, and for verify-full its CN must be the host"
        )),
        false => error,
    }
}

fn check_dates(leaf: &CertificateDer<'_>, now: UnixTime) -> Result<(), CertificateError> {
    let validity = fields(leaf).ok_or(CertificateError::BadEncoding)?.validity;
    match now.as_secs() {
        now if now < validity.not_before.to_unix_duration().as_secs() => {
            Err(CertificateError::NotValidYet)
        }
        now if now > validity.not_after.to_unix_duration().as_secs() => {
            Err(CertificateError::Expired)
        }
        _ => Ok(()),
    }
}

/// As in libpq, the first common name counts.
fn has_common_name(fields: &TbsCertificate, name: &ServerName<'_>) -> bool {
    const COMMON_NAME: ObjectIdentifier = ObjectIdentifier::new_unwrap("2.5.4.3");
    let mut attributes = fields.subject.0.iter().flat_map(|part| part.0.iter());
    let own = attributes.find(|attribute| attribute.oid == COMMON_NAME);
    own.is_some_and(|own| own.value.value().eq_ignore_ascii_case(name.to_str().as_bytes()))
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
            check_dates(leaf, now)?;
        } else if self.has_own_roots && version_1_fields(leaf).is_some() {
            self.check_signed_by_a_root(leaf).ok_or(CertificateError::UnknownIssuer)?;
            check_dates(leaf, now)?;
        } else {
            let (leaf, algorithms) = (ParsedCertificate::try_from(leaf)?, self.algorithms.all);
            verify_server_cert_signed_by_trust_anchor(&leaf, &self.roots, chain, now, algorithms)?;
        }
        match (self.verify, fields(leaf).filter(|it| self.has_own_roots && has_no_alt_name(it))) {
            (Verify::Chain | Verify::Nothing, _) => Ok(()),
            (_, Some(fields)) if has_common_name(&fields, name) => Ok(()),
            (_, Some(_)) => Err(CertificateError::NotValidForName.into()),
            (_, None) => verify_server_name(&ParsedCertificate::try_from(leaf)?, name),
        }
    }

    /// It builds no path: an intermediate authority counts only if it is trusted itself.
    fn check_signed_by_a_root(&self, leaf: &CertificateDer<'_>) -> Option<()> {
        let Certificate { tbs_certificate: own, signature, .. } =
            Certificate::from_der(leaf).ok()?;
        let (signed, signature) = (own.to_der().ok()?, signature.as_bytes()?);
        let has_signed = |root: TbsCertificate| {
            let key = root.subject_public_key_info.subject_public_key.raw_bytes();
            self.algorithms
                .all
                .iter()
                .any(|it| it.verify_signature(key, &signed, signature).is_ok())
        };
        let roots = self.trusted.iter().filter_map(fields);
        roots.filter(|root| root.subject == own.issuer).any(has_signed).then_some(())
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
