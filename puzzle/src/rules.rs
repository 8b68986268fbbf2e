//! Which steps between pegs a rule set permits.

use crate::piece::Peg;

/// A set of permitted steps between pegs.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum Rules {
    /// Any peg to any other.
    #[default]
    Classic,
    /// Between neighbours only.
    Adjacent,
    /// A to B, B to C and C to A only.
    Cyclic,
}

impl Rules {
    /// Every rule set, in the order of declaration.
    pub const ALL: [Self; 3] = [Self::Classic, Self::Adjacent, Self::Cyclic];

    /// Whether a disk may go straight from one peg to another.
    ///
    /// The referee and the `auto` solver know no more of a rule set than this.
    #[inline]
    pub fn permits(self, from: Peg, to: Peg) -> bool {
        match self {
            Self::Classic => from != to,
            Self::Adjacent => from.index().abs_diff(to.index()) == 1,
            Self::Cyclic => (from.index() + 1) % 3 == to.index(),
        }
    }

    /// The name on the command line and in JSON.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// The rule set of this name, in any letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        name.parse().ok()
    }
}
