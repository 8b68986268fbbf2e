//! What a session is, and what a write does to it. There is no I/O, lock or runtime here.

mod access;
pub mod decide;
mod id;
mod moves;
mod revision;
mod setup;
mod tries;
mod write;

pub use self::access::{Caller, Scope};
pub use self::id::SessionId;
pub use self::moves::MoveBytes;
pub use self::revision::{Head, Revision, Standing};
pub use self::setup::{Counts, End, Setup};
pub use self::tries::{Millis, Tries, Win};
pub use self::write::{Action, Creation, Fingerprint, Request, Write};
