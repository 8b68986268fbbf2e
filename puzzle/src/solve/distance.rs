//! How far a goal is, and how sure that is.

/// How far a count can be trusted, ordered from most to least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Certainty {
    /// Proven.
    Exact,
    /// Reached by a real solution that is believed, but not proven, to be shortest.
    Presumed,
    /// Not known.
    Unknown,
}

/// The fewest moves to a goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Distance {
    /// This many, and no fewer.
    Exact(u128),
    /// This many are enough, and no shorter way is known.
    Presumed(u128),
    /// The no-reverse rule leaves no way.
    DeadEnd,
    /// There is a way, but the puzzle is too large to measure it. Or the state is of another puzzle.
    Unknown,
}

impl Distance {
    /// The number of moves, if there is one.
    pub fn moves(self) -> Option<u128> {
        match self {
            Self::Exact(moves) | Self::Presumed(moves) => Some(moves),
            Self::DeadEnd | Self::Unknown => None,
        }
    }

    /// How far this can be trusted.
    pub fn certainty(self) -> Certainty {
        match self {
            Self::Exact(_) | Self::DeadEnd => Certainty::Exact,
            Self::Presumed(_) => Certainty::Presumed,
            Self::Unknown => Certainty::Unknown,
        }
    }
}
