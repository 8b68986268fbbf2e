//! The sessions of a server: their live state, and carrying out reads and writes with the store.

mod assignments;
mod cleanup;
#[cfg(test)]
mod fake_store;
mod following;
mod live;
mod log;
mod reads;
mod registry;
#[cfg(test)]
mod tests;
mod uncancellable;
mod writes;

pub use self::live::{Session, Subscription, Update};
pub use self::reads::{Loaded, Sessions};
pub use self::registry::Registry;
pub use self::writes::Answer;
