//! A client of a Hanoi server that loses nothing: the `hanoi` command and the Python package share it.

pub mod remote;
