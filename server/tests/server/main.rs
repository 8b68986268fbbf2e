//! The real `hanoi-server` binary, called over gRPC on loopback.
//!
//! `scripts/test-postgres` runs all of this again on PostgreSQL, but for what has `sqlite` in its name.
#![cfg(unix)]

mod access;
mod assignments;
mod backup;
mod checks;
mod class;
mod crash;
mod formats;
mod formats_sqlite;
mod harness;
mod limits;
mod postgres;
mod postgres_faults;
mod postgres_tls;
mod process;
mod reloading;
mod retries;
mod roster;
mod secured;
mod sessions;
mod sharing;
mod solutions;
mod sqlite;
mod store;
mod uploads;
mod watching;
mod web;
