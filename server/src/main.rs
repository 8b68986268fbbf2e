//! `hanoi-server`: keeps games, solves puzzles and judges moves, over gRPC.

mod args;

use std::io::{self, IsTerminal, Write};
use std::net::SocketAddr;
use std::process::ExitCode;

use anyhow::{Context, anyhow};
use clap::{CommandFactory, FromArgMatches};
use hanoi_puzzle::text::counted;
use hanoi_server::Server;
use metrics_exporter_prometheus::PrometheusBuilder;
use tokio::net::TcpSocket;
use tracing_subscriber::EnvFilter;

use crate::args::{Args, Command};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const BACKLOG: u32 = 4096;
const SECONDS: &[f64] =
    &[1e-4, 2.5e-4, 5e-4, 1e-3, 2.5e-3, 5e-3, 0.01, 0.025, 0.05, 0.1, 0.25, 1.0, 10.0];

/// An empty variable counts as unset.
fn parse_arguments() -> Args {
    let unset_if_empty = |arg: clap::Arg| match arg.get_env().and_then(std::env::var_os) {
        Some(value) if value.is_empty() => arg.env(None),
        _ => arg,
    };
    let matches = Args::command().mut_args(unset_if_empty).get_matches();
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
        Some(command) => copy_sessions(command, &args),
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

fn copy_sessions(command: &Command, args: &Args) -> anyhow::Result<()> {
    let dir = args.data_dir()?.context("--in-memory keeps no file; pass --data-dir")?;
    let (done, sessions, place) = match command {
        Command::Backup { file } => ("saved", hanoi_server::backup(&dir, file)?, file),
        Command::Restore { file } => ("restored", hanoi_server::restore(&dir, file)?, &dir),
    };
    let _ =
        writeln!(io::stdout(), "{done} {} to {}", counted(sessions, "session"), place.display());
    Ok(())
}

async fn serve(args: Args) -> anyhow::Result<()> {
    let stop = stop_signal()?;
    let config = args.config()?;
    let listener = listen(args.listen).with_context(|| {
        format!("cannot listen on {}; stop what uses it, or pass another --listen", args.listen)
    })?;
    if let Some(address) = args.metrics_listen {
        let failed = || format!("cannot serve metrics on {address}; pass another --metrics-listen");
        tracing::info!("metrics on {}", serve_metrics(address).with_context(failed)?);
    }
    if let Err(error) = rlimit::increase_nofile_limit(u64::from(args.max_connections) + 256) {
        tracing::warn!(%error, "could not raise the limit on open files");
    }
    let server = Server::open(config)?;

    // Whoever started the server may have closed its output.
    let _ = writeln!(io::stdout(), "listening on {}", listener.local_addr()?);
    server.run(listener, stop).await.map_err(|error| anyhow!(error))
}

fn serve_metrics(address: SocketAddr) -> anyhow::Result<SocketAddr> {
    // The exporter does not say which port it got for 0, so one is picked for it.
    let address = std::net::TcpListener::bind(address)?.local_addr()?;
    PrometheusBuilder::new().with_http_listener(address).set_buckets(SECONDS)?.install()?;
    Ok(address)
}

/// The usual backlog of 128 drops connections when a whole class arrives at once.
fn listen(address: SocketAddr) -> io::Result<tokio::net::TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

/// Listens from now on, so a signal that comes while sessions load is not fatal.
#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) =
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(windows)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
    })
}
