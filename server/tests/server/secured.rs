//! A server with tokens and TLS.

use std::fs;

use tempfile::TempDir;
use tonic::transport::{Certificate, Channel, ClientTlsConfig, Endpoint};

use crate::harness::*;

pub const OWNER: &str = "secret-of-the-owner";
pub const OTHER: &str = "secret-of-the-other";
pub const ADMIN: &str = "secret-of-the-admin";

pub struct Secured {
    pub server: Server,
    pub dir: TempDir,
}

pub fn files() -> TempDir {
    let dir = tempfile::tempdir().unwrap();
    let identity = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    fs::write(dir.path().join("cert.pem"), identity.cert.pem()).unwrap();
    fs::write(dir.path().join("key.pem"), identity.signing_key.serialize_pem()).unwrap();
    fs::write(
        dir.path().join("tokens"),
        format!("owner {OWNER}\nother {OTHER}\nteacher {ADMIN} admin\n"),
    )
    .unwrap();
    dir
}

impl Secured {
    pub fn start(flags: &[&str]) -> Self {
        let dir = files();
        let secured = ["--tokens", "tokens", "--tls-cert", "cert.pem", "--tls-key", "key.pem"];
        let server = Server::with_own_store(
            command(BINARY).current_dir(&dir).env("RUST_LOG", "trace").args(secured).args(flags),
        );
        Self { server, dir }
    }

    pub fn channel(&self) -> Channel {
        let trusted = Certificate::from_pem(fs::read(self.dir.path().join("cert.pem")).unwrap());
        let endpoint = Endpoint::from_shared(format!("https://{}", self.server.address)).unwrap();
        endpoint.tls_config(ClientTlsConfig::new().ca_certificate(trusted)).unwrap().connect_lazy()
    }

    pub fn clients(&self) -> [Client; 3] {
        [OWNER, OTHER, ADMIN].map(|secret| Client::new(self.channel(), Some(secret)))
    }
}
