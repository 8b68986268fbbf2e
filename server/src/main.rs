//! `hanoi-server`: keeps sessions, solves puzzles and judges moves, over gRPC.

mod args;
mod files;
mod metrics_page;
mod roster;
mod signals;

use std::io::{self, IsTerminal, Write};
use std::net::SocketAddr;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, anyhow, bail};
use clap::{CommandFactory, FromArgMatches};
use futures_util::StreamExt;
use hanoi_puzzle::text::counted;
use hanoi_server::{Reloader, Server, backup, backup_database, restore, restore_database};
use tokio::net::TcpSocket;
use tracing_subscriber::EnvFilter;

use crate::args::{Args, Command, Storage};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const BACKLOG: u32 = 4096;
/// Open files beside the connections: the store, the metrics, and those who are turned away.
const OTHER_FILES: u64 = 128;

/// An empty variable counts as unset.
fn parse_arguments() -> Args {
    let unset_if_empty = |arg: clap::Arg| match arg.get_env().and_then(std::env::var_os) {
        Some(value) if value.is_empty() => arg.env(None),
        _ => arg,
    };
    let mut command = Args::command().mut_args(unset_if_empty);
    let matches = command.try_get_matches_from_mut(std::env::args_os()).unwrap_or_else(|error| {
        // clap quotes an argument that it does not expect, password and all.
        let text = error.to_string();
        if error.use_stderr() && ["postgres://", "postgresql://"].iter().any(|it| text.contains(it))
        {
            let why = "give a database's URL as HANOI_DATABASE_URL, or after --database-url";
            command.error(error.kind(), why).exit()
        }
        error.exit()
    });
    Args::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())
}

fn main() -> ExitCode {
    let args = parse_arguments();
    let filter = EnvFilter::try_from_default_env().unwrap_or_else(|_| EnvFilter::new("info"));
    let colour = io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    tracing_subscriber::fmt()
        .with_env_filter(filter)
        .with_ansi(colour)
        .with_writer(io::stderr)
        .log_internal_errors(false)
        .init();

    let outcome = match &args.command {
        Some(Command::Backup { file }) => back_up(file, &args),
        Some(Command::Restore { file }) => restore_from(file, &args),
        Some(Command::Roster(roster)) => roster::run(roster),
        None => tokio::runtime::Runtime::new().map_err(Into::into).and_then(|runtime| {
            let outcome = runtime.block_on(serve(args));
            // A table that is still being built is not worth waiting for.
            runtime.shutdown_background();
            outcome
        }),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            let _ = writeln!(io::stderr(), "error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

const NO_FILE: &str = "--in-memory keeps no file; pass --data-dir";

fn back_up(file: &Path, args: &Args) -> anyhow::Result<()> {
    let sessions = match args.storage()? {
        Storage::Memory => bail!(NO_FILE),
        Storage::Folder(dir) => backup(&dir, file)?,
        Storage::Database(url) => backup_database(&url, file)?,
    };
    let _ = writeln!(io::stdout(), "saved {} to {}", counted(sessions, "session"), file.display());
    Ok(())
}

fn restore_from(file: &Path, args: &Args) -> anyhow::Result<()> {
    let (sessions, place) = match args.storage()? {
        Storage::Memory => bail!(NO_FILE),
        Storage::Folder(dir) => (restore(&dir, file)?, dir.display().to_string()),
        Storage::Database(url) => (restore_database(&url, file)?, url.to_string()),
    };
    let _ = writeln!(io::stdout(), "restored {} to {place}", counted(sessions, "session"));
    Ok(())
}

async fn serve(args: Args) -> anyhow::Result<()> {
    let stop = signals::stop()?;
    let hangups = signals::hangups()?;
    let mut config = args.config()?;
    config.limits.connections = connections_that_fit(config.limits.connections)?;
    let listener = listen(args.listen).with_context(|| {
        format!("cannot listen on {}; stop what uses it, or pass another --listen", args.listen)
    })?;
    if let Some(address) = args.metrics_listen {
        let failed = || format!("cannot serve metrics on {address}; pass another --metrics-listen");
        tracing::info!("metrics on {}", metrics_page::start(address).await.with_context(failed)?);
    }
    let page = config.web.then_some(if config.tls.is_some() { "https" } else { "http" });
    let server = Server::open(config)?;
    if let Some(scheme) = page {
        tracing::info!("the page is at {}", page_address(scheme, listener.local_addr()?));
    }
    let reloader = server.reloader();
    tokio::spawn(hangups.map(move |()| reload(&args, &reloader)).collect::<()>());

    // Whoever started the server may have closed its output.
    let _ = writeln!(io::stdout(), "listening on {}", listener.local_addr()?);
    server.run(listener, stop).await.map_err(|error| anyhow!(error))
}

/// A browser cannot open 0.0.0.0, and only the person who runs the server knows the machine's name.
fn page_address(scheme: &str, address: SocketAddr) -> String {
    match address.ip().is_unspecified() {
        true => format!("{scheme}://localhost:{}/, and at this machine's address", address.port()),
        false => format!("{scheme}://{address}/"),
    }
}

/// Out of files, the server could neither accept a connection nor say why.
fn connections_that_fit(wanted: u32) -> anyhow::Result<u32> {
    let files = rlimit::increase_nofile_limit(u64::from(wanted) + OTHER_FILES)
        .context("cannot raise the limit on open files")?;
    let room = u32::try_from(files.saturating_sub(OTHER_FILES.min(files / 2))).unwrap_or(u32::MAX);
    if room < wanted {
        tracing::warn!(
            "the limit of {files} open files leaves room for {room} connections, not {wanted}; raise it with `ulimit -n`"
        );
    }
    Ok(room.min(wanted))
}

/// What cannot be used is logged, and the old stays.
fn reload(args: &Args, reloader: &Reloader) {
    let report = |what, outcome: anyhow::Result<bool>| match outcome {
        Ok(true) => tracing::info!("reloaded the {what}"),
        Ok(false) => {}
        Err(error) => tracing::error!("kept the old {what}: {error:#}"),
    };
    report("tokens", args.tokens().map(|new| new.map(|new| reloader.set_tokens(new)).is_some()));
    let set = |new| reloader.set_certificate(new);
    report("certificate", args.identity().and_then(|new| Ok(new.map(set).transpose()?.is_some())));
}

/// The usual backlog of 128 drops connections when a whole class arrives at once.
fn listen(address: SocketAddr) -> io::Result<tokio::net::TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}
