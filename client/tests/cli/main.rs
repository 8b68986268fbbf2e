//! The real `hanoi` binary, against the real `hanoi-server`.
#![cfg(unix)]

mod advice;
mod check;
mod class;
mod connection;
mod evaluate;
mod game;
mod harness;
mod login;
mod manual;
mod mark;
mod providers;
mod server_binary;
mod sessions;
mod solve;
mod teach;
mod terminal;
