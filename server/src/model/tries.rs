//! The tries at a session's puzzle, and the best of them. No undo takes any of this back.

/// Milliseconds since 1970, or between two such times.
pub type Millis = u64;

/// A try begins with a move made while no moves stand. The older formats did not record tries, so
/// a session from one of them has none until it is restarted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tries {
    pub count: u64,
    /// When the latest began, or 0.
    pub started_at: Millis,
    pub best: Option<Win>,
}

/// A revision that solved the puzzle. Wins are ordered by their fields, so the least is the best.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Win {
    pub moves: u64,
    /// The time since the first move of its try.
    pub millis: Millis,
    pub revision: u64,
}

impl Tries {
    pub fn begin(&mut self, now: Millis) {
        self.count += 1;
        self.started_at = now;
    }

    /// How long the latest try had lasted at `time`, if there is one.
    pub fn millis_until(&self, time: Millis) -> Option<Millis> {
        (self.count > 0).then(|| time.saturating_sub(self.started_at))
    }

    pub fn win(&mut self, revision: u64, moves: u64, now: Millis) {
        let win = self.millis_until(now).map(|millis| Win { moves, millis, revision });
        self.best = self.best.into_iter().chain(win).min();
    }
}
