//! The solvers' names.

/// A way to find a solution.
///
/// Where a named algorithm serves a puzzle there is only one shortest solution, so all agree.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Algorithm {
    /// The fastest way, for every puzzle. The only one that can seek.
    #[default]
    Auto,
    /// Moves the smaller disks aside, by recursion.
    Recursive,
    /// The same plan, with an explicit stack of ranges of disks.
    TaskStack,
    /// No plan: at each step, the one move that the rules leave.
    ThreeStacks,
}

pub(super) fn join_with_or(algorithms: &[Algorithm]) -> String {
    algorithms.iter().map(|algorithm| algorithm.name()).collect::<Vec<_>>().join(" or ")
}

impl Algorithm {
    /// Every algorithm.
    pub const ALL: [Self; 4] = [Self::Auto, Self::Recursive, Self::TaskStack, Self::ThreeStacks];

    /// The name on the command line.
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub(super) fn scope(self) -> &'static str {
        match self {
            Self::Auto => "positions with the puzzle's own pegs and disks",
            Self::Recursive => "tower to tower on 3 pegs under classic or adjacent rules",
            Self::TaskStack => "tower to tower on 3 pegs under classic rules",
            Self::ThreeStacks => "a tower from one end peg to the other under adjacent rules",
        }
    }
}
