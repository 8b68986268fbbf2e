//! The command line, and turning it into a checked [`Config`].

use std::net::{SocketAddr, ToSocketAddrs};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use clap::builder::BoolishValueParser;
use clap::{Parser, Subcommand, value_parser};
use directories::ProjectDirs;
use hanoi_proto::transport;
use hanoi_server::{Config, DatabaseUrl, Limits, TokenLine, Tokens};
use tonic::transport::Identity;

use crate::files::{read, read_text};

/// The Tower of Hanoi referee: keeps sessions, solves puzzles and judges moves, over gRPC and on a web page.
#[derive(Parser)]
#[command(
    version,
    after_help = "Examples:
  hanoi-server
  hanoi-server backup sessions.db
  hanoi-server roster class.csv --tokens tokens.txt --url http://192.168.1.20:50051 --slips slips.html
  hanoi-server --listen 0.0.0.0:50051 --tokens tokens.txt --tls-cert cert.pem --tls-key key.pem"
)]
pub struct Args {
    /// With none, it serves
    #[command(subcommand)]
    pub command: Option<Command>,
    /// The address to serve on; port 0 picks a free one
    #[arg(long, env = "HANOI_LISTEN", value_name = "ADDR", default_value = "127.0.0.1:50051", value_parser = address)]
    pub listen: SocketAddr,
    /// Serve only gRPC: no web page, and no gRPC-Web
    #[arg(long, env = "HANOI_NO_WEB", value_parser = BoolishValueParser::new())]
    no_web: bool,
    /// The folder of the data file [default: the platform's data folder]
    #[arg(long, global = true, env = "HANOI_DATA_DIR", value_name = "DIR")]
    data_dir: Option<PathBuf>,
    /// Keep sessions in PostgreSQL, which several servers can share: postgres://USER:PASSWORD@HOST/NAME
    #[arg(
        long,
        global = true,
        env = "HANOI_DATABASE_URL",
        hide_env_values = true,
        value_name = "URL"
    )]
    database_url: Option<String>,
    /// Keep sessions only until the server stops
    #[arg(long, env = "HANOI_IN_MEMORY", value_parser = BoolishValueParser::new())]
    in_memory: bool,
    /// Delete a session that is not written to for this long, such as 2h or 30d
    #[arg(long, env = "HANOI_SESSION_TTL", value_name = "DURATION", value_parser = humantime::parse_duration)]
    session_ttl: Option<Duration>,

    /// A file with `NAME SECRET` or `NAME SECRET admin` on each line; calls then need a token
    #[arg(long, env = "HANOI_TOKENS", value_name = "FILE", help_heading = "Access")]
    tokens: Option<PathBuf>,
    /// Listen beyond loopback with no tokens, so that anyone may play, list and delete
    #[arg(long, env = "HANOI_ALLOW_ANONYMOUS", value_parser = BoolishValueParser::new(), help_heading = "Access")]
    allow_anonymous: bool,
    /// The certificate chain for TLS, in PEM
    #[arg(
        long,
        env = "HANOI_TLS_CERT",
        value_name = "FILE",
        requires = "tls_key",
        help_heading = "Access"
    )]
    tls_cert: Option<PathBuf>,
    /// The private key for TLS, in PEM
    #[arg(
        long,
        env = "HANOI_TLS_KEY",
        value_name = "FILE",
        requires = "tls_cert",
        help_heading = "Access"
    )]
    tls_key: Option<PathBuf>,
    /// Serve Prometheus figures over plain HTTP at this address
    #[arg(long, env = "HANOI_METRICS_LISTEN", value_name = "ADDR", value_parser = address, help_heading = "Access")]
    pub metrics_listen: Option<SocketAddr>,

    /// The most sessions
    #[arg(long, env = "HANOI_MAX_SESSIONS", value_name = "N", default_value_t = Limits::default().sessions, value_parser = value_parser!(u32).range(1..), help_heading = "Limits")]
    max_sessions: u32,
    /// The most open streams and running checks
    #[arg(long, env = "HANOI_MAX_STREAMS", value_name = "N", default_value_t = Limits::default().streams, value_parser = value_parser!(u32).range(1..), help_heading = "Limits")]
    max_streams: u32,
    /// The same, for each name in the tokens file
    #[arg(long, env = "HANOI_MAX_STREAMS_PER_NAME", value_name = "N", default_value_t = Limits::default().streams_per_name, value_parser = value_parser!(u32).range(1..), help_heading = "Limits")]
    max_streams_per_name: u32,
    /// The most connections
    #[arg(long, env = "HANOI_MAX_CONNECTIONS", value_name = "N", default_value_t = Limits::default().connections, value_parser = value_parser!(u32).range(1..), help_heading = "Limits")]
    max_connections: u32,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Write one consistent copy of the sessions, even while a server is using them
    Backup {
        /// The file to write, or to replace
        file: PathBuf,
    },
    /// Check a backup, and put it in a data folder or a database that has no sessions and no server
    Restore {
        /// The backup
        file: PathBuf,
    },
    /// Give each person on a class list a secret, and print their links as CSV
    #[command(after_help = "Example:
  hanoi-server roster class.csv --tokens tokens.txt --url http://192.168.1.20:50051 --slips slips.html")]
    Roster(Roster),
}

#[derive(Debug, clap::Args)]
pub struct Roster {
    /// The class list: a name on each line, or CSV
    pub file: PathBuf,
    /// The tokens file to make, or to add to; no secret in it is changed
    #[arg(long, env = "HANOI_TOKENS", value_name = "TOKENS")]
    pub tokens: PathBuf,
    /// Where students reach the server, such as http://192.168.1.20:50051
    #[arg(long)]
    pub url: String,
    /// The teacher's name [default: the admins in the tokens file, or else "teacher"]
    #[arg(long, value_name = "NAME")]
    pub admin: Option<String>,
    /// The column of names; repeat it to join several, such as first and last name
    #[arg(long = "column", value_name = "HEADER")]
    pub columns: Vec<String>,
    /// Also write a page to print and cut up, with each person's name, link and QR code
    #[arg(long, value_name = "FILE.html")]
    pub slips: Option<PathBuf>,
}

/// Where sessions are kept.
pub enum Storage {
    Memory,
    Folder(PathBuf),
    Database(DatabaseUrl),
}

fn address(text: &str) -> Result<SocketAddr, &'static str> {
    let found = text.to_socket_addrs().ok().and_then(|all| all.min_by_key(SocketAddr::is_ipv6));
    found.ok_or("write a host and a port, such as 127.0.0.1:50051")
}

impl Args {
    pub fn config(&self) -> anyhow::Result<Config> {
        ensure!(
            self.is_on_loopback() || self.tokens.is_some() || self.allow_anonymous,
            "{} is open to other machines; pass --tokens FILE, or --allow-anonymous to let anyone in",
            self.listen
        );

        let mut config = Config::default();
        match self.storage()? {
            Storage::Memory => {}
            Storage::Folder(dir) => config.data_dir = Some(dir),
            Storage::Database(url) => config.database_url = Some(url),
        }
        config.session_ttl = self.session_ttl;
        ensure!(
            self.session_ttl != Some(Duration::ZERO),
            "--session-ttl of 0 would delete every session; leave it out to keep them"
        );
        (config.tokens, config.tls) = (self.tokens()?, self.identity()?);
        if config.tokens.is_some() && config.tls.is_none() {
            tracing::warn!(
                "tokens without TLS can be read on the way; pass --tls-cert and --tls-key"
            );
        }
        config.web = !self.no_web;
        config.measure_calls = self.metrics_listen.is_some();
        config.limits.sessions = self.max_sessions;
        config.limits.streams = self.max_streams;
        config.limits.streams_per_name = self.max_streams_per_name;
        config.limits.connections = self.max_connections;
        Ok(config)
    }

    fn is_on_loopback(&self) -> bool {
        self.listen.ip().to_canonical().is_loopback()
    }

    pub fn tokens(&self) -> anyhow::Result<Option<Tokens>> {
        let Some(path) = &self.tokens else { return Ok(None) };
        let unusable = || format!("cannot use the tokens file {}", path.display());
        let lines = TokenLine::read_all(&read_text(path)?).with_context(unusable)?;
        if let Some(line) = lines.iter().find(|line| line.lacks_its_secret()) {
            let danger = format!(
                "line {} has no secret before `admin`, so anyone can sign in with that word; `hanoi-server roster` gives it one",
                line.number
            );
            ensure!(self.is_on_loopback(), "{}: {danger}", unusable());
            tracing::warn!("in the tokens file, {danger}");
        }
        Ok(Some(Tokens::new(&lines).with_context(unusable)?))
    }

    pub fn identity(&self) -> anyhow::Result<Option<Identity>> {
        let (Some(cert), Some(key)) = (&self.tls_cert, &self.tls_key) else { return Ok(None) };
        Ok(Some(Identity::from_pem(read_pem(cert)?, read_pem(key)?)))
    }

    pub fn storage(&self) -> anyhow::Result<Storage> {
        Ok(match (&self.data_dir, &self.database_url, self.in_memory) {
            (None, None, true) => Storage::Memory,
            (Some(dir), None, false) => Storage::Folder(dir.clone()),
            (None, None, false) => {
                let dirs = ProjectDirs::from("", "", "hanoi")
                    .context("there is no home folder; pass --data-dir")?;
                Storage::Folder(dirs.data_local_dir().to_owned())
            }
            // clap would show a value that it cannot parse, password and all.
            (None, Some(url), false) => {
                let url: DatabaseUrl = url.parse()?;
                if url.is_unverified() {
                    tracing::warn!(
                        "sslmode=require takes any certificate; sslmode=verify-full checks it"
                    );
                }
                Storage::Database(url)
            }
            _ => bail!(
                "give only one of --data-dir (HANOI_DATA_DIR), --database-url (HANOI_DATABASE_URL) and --in-memory"
            ),
        })
    }
}

fn read_pem(path: &Path) -> anyhow::Result<Vec<u8>> {
    let bytes = read(path)?;
    ensure!(
        !transport::is_der(&bytes),
        "{} is in DER, and must be in PEM; `openssl x509` or `openssl pkey` converts it, with -inform der",
        path.display()
    );
    Ok(bytes)
}
