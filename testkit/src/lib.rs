//! What the tests and the benchmark share. Everything here is on loopback, and panics if it fails.
#![cfg(unix)]

mod postgres;
mod proxy;

pub use postgres::{Cluster, DATABASE_VARIABLE, free_port, postgres_tool, psql};
pub use proxy::{Direction, Proxy, Verdict};
