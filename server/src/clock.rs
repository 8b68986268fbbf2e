//! The time of day.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use crate::model::Millis;

pub fn millis(duration: Duration) -> Millis {
    Millis::try_from(duration.as_millis()).unwrap_or(Millis::MAX)
}

pub fn now() -> Millis {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, millis)
}

pub fn ago(duration: Duration) -> Millis {
    now().saturating_sub(millis(duration))
}
