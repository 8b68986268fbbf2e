//! The rows of the table. Hanoi and its baseline take turns, so that both meet the same noise.

pub mod calls;
pub mod check;
pub mod commands;
pub mod fairness;
pub mod latency;
pub mod memory;
pub mod postgres;
pub mod python;
pub mod scale;
pub mod sharing;
pub mod streams;
