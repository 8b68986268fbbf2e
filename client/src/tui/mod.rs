//! What the full-screen views share. Only `terminal` and `viewer` do any I/O.

pub mod animation;
pub mod board;
pub mod keys;
pub mod page;
pub mod playback;
pub mod terminal;
#[cfg(test)]
pub mod testing;
pub mod viewer;
