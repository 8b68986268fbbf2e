//! Calling the server: connecting, retrying, failing over, and resuming streams.

mod address;
mod calls;
mod class;
mod connection;
mod error;
mod history;
mod replies;
mod retry;
mod servers;
mod snapshot;
mod solution;
mod status;
mod tasks;
mod watcher;

pub use self::address::{DEFAULT_SERVER, is_same_server};
pub use self::calls::Submission;
pub use self::error::{Error, ErrorKind, Result};
pub use self::history::HistoryStream;
pub use self::servers::Remote;
pub use self::snapshot::Snapshot;
pub use self::solution::SolutionStream;
pub use self::tasks::TaskStream;
pub use self::watcher::{Event, Update, Watcher};
