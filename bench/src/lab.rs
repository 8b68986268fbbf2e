//! The binaries under test, and their processes.

use std::ffi::OsStr;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result};
use hanoi_proto::transport;
use hanoi_proto::v1::hanoi_service_client::HanoiServiceClient;
use tempfile::TempDir;
use tonic::metadata::MetadataValue;
use tonic::service::Interceptor;
use tonic::service::interceptor::InterceptedService;
use tonic::transport::{Channel, Endpoint};
use tonic::{Request, Status};

use crate::bare::BareClient;

pub type Client = HanoiServiceClient<InterceptedService<Channel, Token>>;

/// The header that a client of a server with tokens sends.
#[derive(Clone)]
pub struct Token(Option<&'static str>);

impl Interceptor for Token {
    fn call(&mut self, mut request: Request<()>) -> Result<Request<()>, Status> {
        if let Some(header) = self.0 {
            request.metadata_mut().insert("authorization", MetadataValue::from_static(header));
        }
        Ok(request)
    }
}

pub struct Lab {
    pub hanoi: PathBuf,
    server: PathBuf,
}

impl Lab {
    pub fn build() -> Result<Self> {
        let build = |name| -> Result<PathBuf> {
            let manifest = concat!(env!("CARGO_MANIFEST_DIR"), "/../Cargo.toml");
            Ok(escargot::CargoBuild::new()
                .manifest_path(manifest)
                .bin(name)
                .release()
                .run()?
                .path()
                .to_owned())
        };
        eprintln!("building hanoi and hanoi-server");
        Ok(Self { hanoi: build("hanoi")?, server: build("hanoi-server")? })
    }

    /// Beside the binaries: the system's temporary folder may be in memory, where a sync is free.
    pub fn scratch(&self) -> Result<TempDir> {
        Ok(TempDir::new_in(self.server.parent().context("the server has no folder")?)?)
    }

    /// A server with a data folder of its own.
    pub fn server(&self) -> Result<Process> {
        let dir = self.scratch()?;
        let mut server = self.server_in(dir.path())?;
        server.scratch = Some(dir);
        Ok(server)
    }

    /// The same, with a tokens file of this text.
    pub fn server_with_tokens(&self, tokens: &str) -> Result<Process> {
        let dir = self.scratch()?;
        let file = dir.path().join("tokens");
        std::fs::write(&file, tokens)?;
        let mut command = self.server_command();
        command
            .env("RUST_LOG", "error")
            .arg("--data-dir")
            .arg(dir.path())
            .arg("--tokens")
            .arg(file);
        let mut server = Process::start(&mut command)?;
        server.scratch = Some(dir);
        Ok(server)
    }

    pub fn server_in(&self, dir: &Path) -> Result<Process> {
        self.server_with("--data-dir", dir)
    }

    pub fn server_with(&self, flag: &str, value: impl AsRef<OsStr>) -> Result<Process> {
        Process::start(self.server_command().arg(flag).arg(value))
    }

    fn server_command(&self) -> Command {
        let mut command = Command::new(&self.server);
        command.env_clear().env("RUST_LOG", "warn").args(["--listen", "127.0.0.1:0"]);
        command
    }

    pub fn bare(&self) -> Result<Process> {
        Process::start(Command::new(std::env::current_exe()?).arg("--serve-bare"))
    }
}

pub struct Process {
    child: Child,
    pub address: String,
    endpoint: Endpoint,
    scratch: Option<TempDir>,
}

impl Process {
    fn start(command: &mut Command) -> Result<Self> {
        let mut child = command.stdout(Stdio::piped()).spawn()?;
        let mut line = String::new();
        BufReader::new(child.stdout.take().context("no output")?).read_line(&mut line)?;
        let address = line
            .trim()
            .strip_prefix("listening on ")
            .context("the server did not start")?
            .to_owned();
        let endpoint = transport::tune_client(Endpoint::from_shared(format!("http://{address}"))?);
        Ok(Self { child, address, endpoint, scratch: None })
    }

    /// On a connection of its own.
    pub fn client(&self) -> Client {
        HanoiServiceClient::with_interceptor(self.endpoint.connect_lazy(), Token(None))
    }

    pub fn client_with(&self, authorization: &'static str) -> Client {
        HanoiServiceClient::with_interceptor(
            self.endpoint.connect_lazy(),
            Token(Some(authorization)),
        )
    }

    pub fn bare_client(&self) -> BareClient<Channel> {
        BareClient::new(self.endpoint.connect_lazy())
    }

    /// Resident memory, in KiB.
    pub fn memory(&self) -> Result<f64> {
        let output =
            Command::new("ps").args(["-o", "rss=", "-p", &self.child.id().to_string()]).output()?;
        Ok(String::from_utf8(output.stdout)?.trim().parse()?)
    }

    /// In MiB.
    pub fn peak_memory(&self) -> Result<f64> {
        peak_memory(&self.child)
    }
}

/// The most memory that a running process has had resident, in MiB. Only Linux tells.
pub fn peak_memory(child: &Child) -> Result<f64> {
    let status = std::fs::read_to_string(format!("/proc/{}/status", child.id()))?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).context("no peak")?;
    Ok(peak.trim_end_matches("kB").trim().parse::<f64>()? / 1024.0)
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
