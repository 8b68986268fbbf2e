//! Keeping sessions in PostgreSQL, which several servers share.
//!
//! Each write is one statement, so no lock is held across a round trip, and a server that freezes
//! holds up no other. No statement is prepared by name, which a pooler would not allow, so
//! the busiest are functions in the database.

mod backup;
mod certificate;
mod connect;
mod environment;
mod error;
mod monitor;
mod pool;
mod queries;
mod rows;
mod schema;
mod store;
mod tls;
mod url;
mod writes;

pub use self::backup::{backup_database, restore_database};
pub use self::error::DatabaseError;
pub use self::store::Postgres;
pub use self::url::DatabaseUrl;
