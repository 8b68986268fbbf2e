//! A puzzle and the reader's options as people write them, in flags or in a record.

use crate::notation::{OptionsError, ReadOptions};
use crate::piece::{Peg, PegError};
use crate::position::{Position, PositionError};
use crate::puzzle::Puzzle;
use crate::rules::Rules;
use crate::spec::{Spec, SpecError};

/// A [`Spec`] whose pegs and positions are still text. Start from the default, and set fields.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields are those of `Spec`")]
pub struct Settings {
    pub disks: Option<u32>,
    pub pegs: Option<u32>,
    pub rules: Rules,
    pub from: Option<String>,
    /// A peg or, where a text is to be judged, `any`.
    pub to: Option<String>,
    pub start: Option<String>,
    pub goal: Option<String>,
    pub scramble: Option<u64>,
    pub allow_reverse: bool,
    /// How to read a text.
    pub options: ReadOptions,
}

/// Why [`Settings`] describe no puzzle.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message describes its variant")]
pub enum SettingsError {
    #[error("the {0} is not a legal position: {1}")]
    Position(&'static str, PositionError),
    #[error("{0}: {1}")]
    Peg(&'static str, PegError),
    #[error(transparent)]
    Spec(#[from] SpecError),
    #[error(transparent)]
    Options(#[from] OptionsError),
}

impl Settings {
    /// Reads the pegs and positions.
    pub fn spec(&self) -> Result<Spec, SettingsError> {
        let position = |key, text: &Option<String>| {
            text.as_deref()
                .map(str::parse::<Position>)
                .transpose()
                .map_err(|error| SettingsError::Position(key, error))
        };
        let (start, goal) = (position("start", &self.start)?, position("goal", &self.goal)?);
        let pegs = self.pegs.or(start.or(goal).map(|given| given.pegs().into())).unwrap_or(3);
        let peg = |key, text: &Option<String>| {
            let names = &self.options.peg_names;
            let named = |text: &str| {
                names
                    .iter()
                    .position(|name| name.trim().to_lowercase() == text.trim().to_lowercase())
            };
            let parse = |text: &str| {
                let standard = Peg::parse(text, u8::try_from(pegs).unwrap_or(u8::MAX));
                standard.or_else(|error| {
                    named(text).and_then(|at| Peg::new(at as u32 + 1)).ok_or(error)
                })
            };
            text.as_deref().map(parse).transpose().map_err(|error| SettingsError::Peg(key, error))
        };
        Ok(Spec {
            disks: self.disks,
            pegs: self.pegs,
            rules: self.rules,
            from: peg("from", &self.from)?,
            to: peg("to", &self.to)?,
            start,
            goal,
            scramble: self.scramble,
            allow_reverse: self.allow_reverse,
            last_move: None,
        })
    }

    /// The puzzle, to be played or solved.
    pub fn puzzle(&self) -> Result<Puzzle, SettingsError> {
        Ok(self.spec()?.resolve()?)
    }

    /// The puzzle and the options, to judge a text by.
    pub fn for_grading(mut self) -> Result<(Puzzle, ReadOptions), SettingsError> {
        if self.to.take_if(|to| to.trim().eq_ignore_ascii_case("any")).is_some() {
            self.options.to_any = true;
            if self.goal.is_some() {
                return Err(SpecError::Conflict("to", "goal").into());
            }
        }
        let puzzle = self.puzzle()?;
        self.options.check(&puzzle)?;
        Ok((puzzle, self.options))
    }
}
