//! A puzzle that is known to be possible.

use crate::position::Position;
use crate::rules::Rules;
use crate::state::State;

/// Rules, a start and a goal that fit together. [`Spec::resolve`](crate::Spec::resolve) makes one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Puzzle {
    pub(crate) rules: Rules,
    pub(crate) allow_reverse: bool,
    pub(crate) start: State,
    /// A tower where there are more than three pegs.
    pub(crate) goal: Position,
}

impl Puzzle {
    /// The permitted steps.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// Whether the no-reverse rule is off.
    pub fn allow_reverse(&self) -> bool {
        self.allow_reverse
    }

    /// The position to start from, and the move that led to it, if any.
    pub fn start_state(&self) -> State {
        self.start
    }

    /// The position to start from.
    pub fn start(&self) -> &Position {
        &self.start.position
    }

    /// The position to reach.
    pub fn goal(&self) -> &Position {
        &self.goal
    }

    /// How many disks there are.
    pub fn disks(&self) -> u8 {
        self.goal.disks()
    }

    /// How many pegs there are.
    pub fn pegs(&self) -> u8 {
        self.goal.pegs()
    }

    /// Whether `state` is at the goal.
    pub fn is_solved(&self, state: &State) -> bool {
        state.position == self.goal
    }

    /// Whether `position` has this puzzle's pegs and disks.
    pub(crate) fn fits(&self, position: &Position) -> bool {
        (position.pegs(), position.disks()) == (self.pegs(), self.disks())
    }

    /// The same puzzle, starting from `state`, which play on this puzzle has reached.
    ///
    /// From a state with other pegs or disks there is no solution, and no text can be read.
    pub fn resumed_at(&self, state: State) -> Self {
        Self { start: state, ..*self }
    }
}
