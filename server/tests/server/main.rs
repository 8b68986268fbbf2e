//! The real `hanoi-server` binary, called over gRPC on loopback.
#![cfg(unix)]

mod access;
mod backup;
mod checks;
mod crash;
mod harness;
mod limits;
mod process;
mod sessions;
mod solutions;
mod storage;
mod watching;
