//! A line of `check --batch`.

use std::collections::HashMap;
use std::str::FromStr;

use hanoi_puzzle::notation::Options;
use hanoi_puzzle::text::excerpt;
use hanoi_puzzle::{Puzzle, Rules};
use serde_json::value::RawValue;

use crate::args::{self, Check};

/// Its fields by name in lower case. Tools export tables loosely, so a null is as good as no
/// field, and `3`, `3.0` and `"3"` are the same.
pub struct Record<'a>(HashMap<String, &'a RawValue>);

impl<'a> Record<'a> {
    pub fn parse(line: &'a str) -> Result<Self, String> {
        let fields: HashMap<String, &RawValue> = serde_json::from_str(line).map_err(|error| {
            format!(
                "the line is not one JSON object (column {}): \"{}\"",
                error.column(),
                excerpt(line)
            )
        })?;
        // Of `Text` and `text`, the second is the field.
        let (exact, others): (Vec<_>, Vec<_>) =
            fields.into_iter().partition(|(key, _)| *key == key.to_lowercase());
        let fields = others.into_iter().chain(exact).filter(|(_, value)| value.get() != "null");
        Ok(Self(fields.map(|(key, value)| (key.to_lowercase(), value)).collect()))
    }

    pub fn copy(&self, key: &str) -> Option<Box<RawValue>> {
        self.0.get(key).map(|value| (*value).to_owned())
    }

    /// A list of moves may also stand in the record as JSON of its own.
    pub fn text(&self) -> Result<String, String> {
        match self.0.get("text").map(|text| text.get()) {
            Some(list) if list.starts_with('[') => Ok(list.to_owned()),
            Some(text) => serde_json::from_str(text)
                .map_err(|_| "\"text\" must be a string, of valid Unicode".to_owned()),
            None => Err("the record has no \"text\"".to_owned()),
        }
    }

    /// The flags, with what this record overrides.
    pub fn settings(&self, flags: &Check) -> Result<(Puzzle, Options), String> {
        let mut puzzle = flags.puzzle.clone();
        let (from, start, scramble) =
            (self.scalar("from"), self.scalar("start"), self.number("scramble")?);
        let (to, goal) = (self.scalar("to"), self.scalar("goal"));
        if start.is_some() || goal.is_some() {
            // A position brings its own size.
            (puzzle.disks, puzzle.pegs) = (None, None);
        }
        if from.is_some() || start.is_some() || scramble.is_some() {
            (puzzle.from, puzzle.start, puzzle.scramble) = (from, start, scramble);
        }
        if to.is_some() || goal.is_some() {
            (puzzle.to, puzzle.goal) = (to, goal);
        }
        puzzle.disks = self.number("disks")?.or(puzzle.disks);
        puzzle.pegs = self.number("pegs")?.or(puzzle.pegs);
        puzzle.rules =
            self.field("rules", "classic, adjacent or cyclic", Rules::from_name)?.or(puzzle.rules);
        puzzle.allow_reverse = self.flag("allow_reverse")?.unwrap_or(puzzle.allow_reverse);

        let peg_base =
            self.field("peg_base", "0 or 1", |text| args::peg_base(text).ok())?.or(flags.peg_base);
        let extract = self.flag("extract")?.unwrap_or(flags.extract);
        Ok((puzzle.resolve()?, Options { peg_base, extract }))
    }

    fn scalar(&self, key: &str) -> Option<String> {
        let json = self.0.get(key)?.get();
        let text = serde_json::from_str::<String>(json)
            .unwrap_or_else(|_| json.trim_end_matches(".0").to_owned());
        Some(text.trim().to_owned()).filter(|text| !text.is_empty())
    }

    fn field<T>(
        &self,
        key: &str,
        expected: &str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>, String> {
        let read = |text: String| {
            parse(&text)
                .ok_or_else(|| format!("\"{key}\" must be {expected}, not \"{}\"", excerpt(&text)))
        };
        self.scalar(key).map(read).transpose()
    }

    fn number<T: FromStr>(&self, key: &str) -> Result<Option<T>, String> {
        self.field(key, "a whole number", |text| text.parse().ok())
    }

    fn flag(&self, key: &str) -> Result<Option<bool>, String> {
        self.field(key, "true or false", |text| match text.to_lowercase().as_str() {
            "true" | "1" => Some(true),
            "false" | "0" => Some(false),
            _ => None,
        })
    }
}
