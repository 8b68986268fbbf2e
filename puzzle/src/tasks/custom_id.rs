//! The name of one request in a provider's batch: `TASK-SAMPLE-CODE`.
//!
//! A provider refuses keys that it does not know, and returns only this name with the reply. So the
//! code holds the whole puzzle and the format of the answer, and a file of requests is a file of tasks.
//! Replies are kept for years: nothing here may change.

use std::fmt;

use ethnum::U256;
use strum::VariantArray;

use super::format::AnswerFormat;
use super::task::task_id;
use crate::piece::{MAX_DISKS, Peg};
use crate::position::Position;
use crate::puzzle::Puzzle;
use crate::rules::Rules;
use crate::settings::Settings;
use crate::spec::Spec;

/// Anthropic takes at most so many characters, each a letter, a digit, `-` or `_`.
const LONGEST: usize = 64;
const DIGITS: &[u8; 62] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
/// The radix of the format and of the number of pegs, which leaves room for more.
const CHOICES: u8 = 8;

/// One sample of one task. It displays as its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CustomId {
    /// What the task asks to solve.
    pub puzzle: Puzzle,
    /// What its prompt asks for.
    pub format: AnswerFormat,
    /// Which sample, from 1.
    pub sample: u32,
}

impl CustomId {
    /// Reads a name that Hanoi made. One that has been changed in any way is none.
    pub fn parse(name: &str) -> Option<Self> {
        let [rules, disks, _, sample, code] = name.splitn(5, '-').collect::<Vec<_>>()[..] else {
            return None;
        };
        let disks = disks.parse().ok().filter(|disks| (1..=MAX_DISKS).contains(disks))?;
        let mut number = code.bytes().try_fold(U256::ZERO, |number, digit| {
            let digit = DIGITS.iter().position(|known| *known == digit)?;
            number.checked_mul(U256::new(62))?.checked_add(U256::new(digit as u128))
        })?;
        let mut take = |radix: u8| {
            let digit;
            (number, digit) = number.div_rem(radix.into());
            digit.as_u8()
        };
        let format = *AnswerFormat::VARIANTS.get(usize::from(take(CHOICES)))?;
        let (allow_reverse, pegs) = (take(2) == 1, take(CHOICES) + 1);
        let mut peg = || Peg::new(u32::from(take(pegs)) + 1).unwrap_or(Peg::A);
        let start = Position::from_fn(pegs, disks, |_| peg());
        let goal = match pegs {
            3 => Position::from_fn(pegs, disks, |_| peg()),
            _ => Position::tower(pegs, disks, peg()),
        };
        let (rules, start, goal) = (Rules::from_name(rules)?, Some(start), Some(goal));
        let puzzle =
            Spec { rules, start, goal, allow_reverse, ..Spec::default() }.resolve().ok()?;
        let read = Self { puzzle, format, sample: sample.parse().ok()? };
        (read.to_string() == name).then_some(read)
    }

    /// The `id` of its task.
    pub fn task_id(&self) -> String {
        task_id(&self.puzzle)
    }

    /// `settings`, with its puzzle and the options that its format needs.
    pub fn settings(&self, settings: &Settings) -> Settings {
        let (puzzle, mut options) = (&self.puzzle, settings.options.clone());
        self.format.set_options(&mut options);
        Settings {
            rules: puzzle.rules(),
            start: Some(puzzle.start().to_string()),
            goal: Some(puzzle.goal().to_string()),
            allow_reverse: puzzle.allow_reverse(),
            options,
            ..Settings::default()
        }
    }

    fn code(&self) -> String {
        let (puzzle, pegs) = (&self.puzzle, self.puzzle.pegs());
        // On more than three pegs the goal is a tower, which one disk's peg describes.
        let goal = puzzle.goal().pegs_of_disks().take(if pegs == 3 { usize::MAX } else { 1 });
        let places =
            puzzle.start().pegs_of_disks().chain(goal).map(|peg| (peg.index() as u8, pegs));
        let head =
            [(self.format as u8, CHOICES), (puzzle.allow_reverse().into(), 2), (pegs - 1, CHOICES)];
        let digits: Vec<(u8, u8)> = head.into_iter().chain(places).collect();
        let mut number = digits.into_iter().rfold(U256::ZERO, |number, (digit, radix)| {
            number * U256::from(radix) + U256::from(digit)
        });
        let mut code = Vec::new();
        while number > 0 {
            let digit;
            (number, digit) = number.div_rem(U256::new(62));
            code.push(char::from(DIGITS[digit.as_usize()]));
        }
        code.into_iter().rev().collect()
    }
}

impl fmt::Display for CustomId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (id, rest) = (self.task_id(), format!("-{}-{}", self.sample, self.code()));
        // Past some 50 disks the end of the id makes room for the code, which determines it.
        write!(f, "{}{rest}", &id[..id.len().min(LONGEST - rest.len())])
    }
}
