//! `--local`. This is all that the client knows of the server.

use std::net::{Ipv4Addr, SocketAddr};

use hanoi_server::{Config, Server};
use tokio::net::TcpListener;

use crate::failure::{Failure, Result};

/// Starts a server in memory, which ends with the process.
pub async fn start() -> Result<SocketAddr> {
    let failed =
        |error| Failure::unavailable(format_args!("cannot start the local server: {error}"));
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.map_err(failed)?;
    let address = listener.local_addr().map_err(failed)?;
    let server = Server::open(Config::default()).map_err(Failure::unavailable)?;
    tokio::spawn(server.run(listener, std::future::pending()));
    Ok(address)
}
