//! A long solution repeats a few hundred lines, so each is parsed once.
//!
//! Lines that differ only in a leading counter count as one. Past 255 a number can be no disk and
//! no peg, so its value cannot change how the rest of its line is read.

use std::rc::Rc;

use foldhash::HashMap;

use super::statement::{Parsed, Statement};

const MOST_LINES: usize = 4096;

#[derive(Default)]
pub(super) struct Memo<'a> {
    lines: HashMap<&'a str, Rc<Parsed>>,
    /// By what stands before the counter and after it, with whether it is the move's number.
    counted: HashMap<(&'a str, &'a str), (Rc<Parsed>, bool)>,
}

impl<'a> Memo<'a> {
    #[inline(always)]
    pub fn get(&mut self, text: &'a str) -> Option<Rc<Parsed>> {
        self.lines.get(text).cloned().or_else(|| self.get_counted(text))
    }

    fn get_counted(&mut self, text: &'a str) -> Option<Rc<Parsed>> {
        let (around, counter) = counter(text)?;
        let (parsed, is_step) = self.counted.get_mut(&around)?;
        if let (Statement::Moves(found), true) = (&mut Rc::get_mut(parsed)?.statement, *is_step) {
            found.moves[0].number = Some(counter);
        }
        Some(Rc::clone(parsed))
    }

    pub fn insert(&mut self, text: &'a str, parsed: Rc<Parsed>) {
        if self.lines.len() + self.counted.len() >= MOST_LINES {
            self.clear();
        }
        match (&parsed.statement, counter(text)) {
            (Statement::Moves(found), Some((around, counter))) if found.moves.len() == 1 => {
                let is_step = found.moves[0].number == Some(counter);
                self.counted.insert(around, (parsed, is_step));
            }
            _ => drop(self.lines.insert(text, parsed)),
        }
    }

    /// Dropping the tables costs only as much as they hold, where emptying them would not.
    pub fn clear(&mut self) {
        *self = Self::default();
    }
}

/// The first number of a line and the text around it, unless it is small or part of a date.
fn counter(text: &str) -> Option<((&str, &str), u32)> {
    let (before, rest) = text.split_at(text.bytes().position(|byte| byte.is_ascii_digit())?);
    let (digits, after) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
    let is_stamp = matches!(after.as_bytes(), [b':' | b'-' | b'.', b'0'..=b'9', ..]);
    let counter = digits.parse().ok().filter(|counter| *counter > u8::MAX.into() && !is_stamp)?;
    Some(((before, after), counter))
}
