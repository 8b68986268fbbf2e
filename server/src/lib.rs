//! The Hanoi server, as a library: [`Server::open`] it, and [`Server::run`] it on a listener.

mod access;
mod config;
mod error;
mod gate;
mod listener;
mod server;
mod service;
mod session;
mod store;
mod telemetry;
mod tokens;

pub use config::{Config, Limits};
pub use server::{Server, StartError};
pub use store::{BackupError, OpenError, backup, restore};
pub use tokens::{Tokens, TokensError};
