//! Between the messages and the puzzle's own types.

use hanoi_puzzle::{
    Algorithm, Attempt, Certainty, Move, Peg, Position, PositionError, Puzzle, Reason, Refusal,
    Rules, Spec, SpecError,
};

use crate::v1;

/// A puzzle message that describes no puzzle.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum InvalidPuzzle {
    /// The start or the goal is no position.
    #[error("the {0} is not a legal position: {1}")]
    Position(&'static str, PositionError),
    /// A peg's number is out of range.
    #[error("there is no peg {0}: pegs count from 1 to at most 8")]
    Peg(u32),
    /// The rules are from a later release.
    #[error("there are no rules numbered {0}")]
    Rules(i32),
    /// The parts do not fit.
    #[error(transparent)]
    Spec(#[from] SpecError),
}

impl From<Attempt> for v1::Move {
    #[inline]
    fn from(attempt: Attempt) -> Self {
        Self { disk: attempt.disk.unwrap_or(0), from_peg: attempt.from, to_peg: attempt.to }
    }
}

impl From<Move> for v1::Move {
    #[inline]
    fn from(played: Move) -> Self {
        Attempt::from(played).into()
    }
}

impl From<v1::Move> for Attempt {
    #[inline]
    fn from(sent: v1::Move) -> Self {
        Self { disk: (sent.disk != 0).then_some(sent.disk), from: sent.from_peg, to: sent.to_peg }
    }
}

impl v1::Move {
    /// The move of a reply, which names its disk and two real pegs.
    pub fn played(self) -> Option<Move> {
        let disk = hanoi_puzzle::Disk::new(self.disk)?;
        Some(Move { disk, from: Peg::new(self.from_peg)?, to: Peg::new(self.to_peg)? })
    }
}

impl From<&Puzzle> for v1::Puzzle {
    fn from(puzzle: &Puzzle) -> Self {
        Self {
            disks: Some(puzzle.disks().into()),
            pegs: Some(puzzle.pegs().into()),
            rules: v1::Rules::from(puzzle.rules()).into(),
            start: puzzle.start().to_string(),
            goal: puzzle.goal().to_string(),
            allow_reverse: puzzle.allow_reverse(),
            last_move: puzzle.start_state().last_move.map(Into::into),
            ..Self::default()
        }
    }
}

impl From<&Spec> for v1::Puzzle {
    fn from(spec: &Spec) -> Self {
        let text = |position: Option<Position>| {
            position.map(|position| position.to_string()).unwrap_or_default()
        };
        let number = |peg: Option<Peg>| peg.map_or(0, |peg| peg.number().into());
        Self {
            disks: spec.disks,
            pegs: spec.pegs,
            rules: v1::Rules::from(spec.rules).into(),
            from_peg: number(spec.from),
            to_peg: number(spec.to),
            start: text(spec.start),
            goal: text(spec.goal),
            scramble: spec.scramble,
            allow_reverse: spec.allow_reverse,
            last_move: spec.last_move.map(Into::into),
        }
    }
}

impl v1::Puzzle {
    /// Fills in the defaults, and checks that the parts fit.
    pub fn resolve(&self) -> Result<Puzzle, InvalidPuzzle> {
        Ok(self.spec()?.resolve()?)
    }

    /// The puzzle as it is asked for, with its defaults still open.
    pub fn spec(&self) -> Result<Spec, InvalidPuzzle> {
        let peg =
            |number: u32| (number != 0).then(|| Peg::new(number).ok_or(InvalidPuzzle::Peg(number)));
        let position = |role, text: &str| {
            let parse =
                || text.parse::<Position>().map_err(|error| InvalidPuzzle::Position(role, error));
            (!text.is_empty()).then(parse).transpose()
        };
        let rules =
            v1::Rules::try_from(self.rules).map_err(|_| InvalidPuzzle::Rules(self.rules))?;
        Ok(Spec {
            disks: self.disks,
            pegs: self.pegs,
            rules: rules.into(),
            from: peg(self.from_peg).transpose()?,
            to: peg(self.to_peg).transpose()?,
            start: position("start", &self.start)?,
            goal: position("goal", &self.goal)?,
            scramble: self.scramble,
            allow_reverse: self.allow_reverse,
            last_move: self.last_move.map(Into::into),
        })
    }
}

impl v1::Refusal {
    /// The refusal of the move that follows `accepted` legal ones.
    pub fn after(accepted: u64, refusal: &Refusal) -> Self {
        let reason = v1::RefusalReason::from(refusal.reason()).into();
        Self { index: accepted + 1, reason, message: refusal.to_string(), line: 0 }
    }
}

/// Converts an enum to its namesake on the wire. `both` converts back, with unset as the default,
/// and `try` converts back what has a namesake.
macro_rules! same_variants {
    (try $own:ty => $wire:ty: $($variant:ident)+) => {
        same_variants!($own => $wire: $($variant)+);

        impl TryFrom<$wire> for $own {
            type Error = $wire;

            fn try_from(wire: $wire) -> Result<Self, $wire> {
                match wire {
                    $(<$wire>::$variant => Ok(Self::$variant),)+
                    other => Err(other),
                }
            }
        }
    };
    (both $own:ty => $wire:ty: $($variant:ident)+) => {
        same_variants!($own => $wire: $($variant)+);

        impl From<$wire> for $own {
            fn from(wire: $wire) -> Self {
                match wire {
                    <$wire>::Unspecified => Self::default(),
                    $(<$wire>::$variant => Self::$variant,)+
                }
            }
        }
    };
    ($own:ty => $wire:ty: $($variant:ident)+) => {
        impl From<$own> for $wire {
            fn from(own: $own) -> Self {
                match own {
                    $(<$own>::$variant => Self::$variant,)+
                }
            }
        }
    };
}

same_variants!(both Rules => v1::Rules: Classic Adjacent Cyclic);
same_variants!(both Algorithm => v1::Algorithm: Auto Recursive TaskStack ThreeStacks);
same_variants!(try Certainty => v1::Certainty: Exact Presumed Unknown);
same_variants!(try hanoi_puzzle::Outcome => v1::Outcome: Solved Unfinished Illegal);
same_variants!(
    try Reason => v1::RefusalReason:
    AlreadySolved NoSuchPeg SamePeg EmptyPeg WrongDisk RouteForbidden LargerOnSmaller ReversesLastMove
);
