//! Where sessions are kept. A store holds rows and no rules.

mod batcher;
mod columns;
mod interface;
pub mod postgres;
pub mod sqlite;

#[cfg(test)]
pub use self::interface::Idle;
pub use self::interface::{
    Assigned, Change, Changed, Created, Effect, Latest, LogKey, MOST_READ_MOVES, News,
    READ_REVISIONS, Receipt, SEARCHED_REVISIONS, State, Store, StoredSession,
};
