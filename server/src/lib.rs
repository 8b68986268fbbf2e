//! The Hanoi server, as a library: [`Server::open`] it, and [`Server::run`] it on a listener.

mod access;
mod clock;
mod config;
mod error;
mod gate;
mod listener;
mod methods;
mod model;
mod server;
mod service;
mod sessions;
mod sharing;
mod store;
mod telemetry;
mod tokens;
mod web;

pub use config::{Config, Limits};
pub use server::{Reloader, Server, StartError};
pub use store::postgres::{DatabaseError, DatabaseUrl, backup_database, restore_database};
pub use store::sqlite::{BackupError, OpenError, backup, restore};
pub use tokens::{TokenLine, Tokens, TokensError, name_key};
