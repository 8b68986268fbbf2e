//! What the full-screen views share. Only `terminal` does any I/O.

pub mod animation;
pub mod board;
pub mod keys;
pub mod page;
pub mod terminal;
#[cfg(test)]
pub mod testing;
