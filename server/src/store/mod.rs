//! Where sessions are kept. A store holds rows and no rules.

mod batcher;
mod columns;
mod interface;
pub mod postgres;
pub mod sqlite;

pub use self::interface::{
    Assigned, Change, Changed, Created, Effect, LogKey, MOST_READ_MOVES, READ_REVISIONS, Receipt,
    SEARCHED_REVISIONS, State, Store, StoredSession,
};
