//! The gRPC handlers. `model`, `sessions` and `store` never see a message of the API.

mod check;
mod class;
mod context;
mod explain;
mod fields;
mod history;
mod list;
mod rpc;
mod sessions;
mod solution;
mod streams;
mod tasks;
mod view;
mod watch;
mod watch_encoding;

pub use self::context::Handlers;
pub use self::streams::{EncodedReplies, Streams};
