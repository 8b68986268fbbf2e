//! A JSON record with a text to judge, and the settings to judge it by.

use std::collections::HashMap;
use std::fmt::Display;
use std::str::FromStr;

use serde_json::Value;
use serde_json::value::RawValue;
use strum::VariantNames;

pub use crate::notation::frame::chat::last_reply;
use crate::notation::{Cause, DiskNumbers, Notation, PegBase, ReadError};
use crate::rules::Rules;
use crate::settings::Settings;
use crate::text::excerpt;

/// Its fields by name in lower case. Tools export tables loosely, so a null setting is as good
/// as none, and `3`, `3.0` and `"3"` are the same.
#[derive(Debug)]
pub struct Record<'a>(HashMap<String, &'a RawValue>);

/// An error with the cause [`Cause::BadRecord`].
pub fn bad_record(why: impl Display) -> ReadError {
    ReadError::from(Cause::BadRecord).saying(why)
}

impl<'a> Record<'a> {
    /// Reads one JSON object.
    pub fn parse(line: &'a str) -> Result<Self, ReadError> {
        let fields: HashMap<String, &RawValue> =
            serde_json::from_str(line).map_err(|error| not_an_object(line, &error))?;
        // Of `Text` and `text`, the second is the field.
        let plain = |key: &str| key.trim().to_lowercase().replace(['-', ' '], "_");
        let (exact, others): (Vec<_>, Vec<_>) =
            fields.into_iter().partition(|(key, _)| *key == plain(key));
        let fields = others.into_iter().chain(exact).map(|(key, value)| (plain(&key), value));
        // A null never hides a value that stands under another spelling of its key.
        let (nulls, values): (Vec<_>, Vec<_>) =
            fields.partition(|(_, value)| value.get() == "null");
        Ok(Self(nulls.into_iter().chain(values).collect()))
    }

    /// A field, as the JSON that it was written in.
    pub fn get(&self, key: &str) -> Option<&'a RawValue> {
        self.0.get(key).copied().filter(|value| value.get() != "null")
    }

    /// What to judge: a string, the last assistant's message of a chat, or a JSON array of moves.
    ///
    /// A null is what an API returns when a model runs out of tokens. It is the model's failure
    /// and not the caller's, so its cause is [`Cause::NoMoves`].
    pub fn text(&self) -> Result<String, ReadError> {
        let no_reply = || ReadError::from(Cause::NoMoves).saying("the reply has no text");
        let json =
            self.0.get("text").ok_or_else(|| bad_record("the record has no \"text\""))?.get();
        let is_chat = json.strip_prefix('[').is_some_and(|list| list.trim_start().starts_with('{'))
            && json.contains("\"role\"");
        if json.starts_with('[') && !is_chat {
            return Ok(json.to_owned());
        }
        match serde_json::from_str(json) {
            Ok(Value::String(text)) => Ok(text),
            Ok(Value::Array(messages)) => {
                Some(last_reply(&messages)?).filter(|text| !text.is_empty()).ok_or_else(no_reply)
            }
            Ok(Value::Null) => Err(no_reply()),
            _ => Err(bad_record(
                "\"text\" must be a string of valid Unicode, a list of chat messages, or a list of moves",
            )),
        }
    }

    /// `settings`, with what this record overrides.
    pub fn settings(&self, mut settings: Settings) -> Result<Settings, ReadError> {
        let (from, start, scramble) =
            (self.scalar("from"), self.scalar("start"), self.number("scramble")?);
        let (to, goal) = (self.scalar("to"), self.scalar("goal"));
        if start.is_some() || goal.is_some() {
            // A position brings its own size.
            (settings.disks, settings.pegs) = (None, None);
        }
        if from.is_some() || start.is_some() || scramble.is_some() {
            (settings.from, settings.start, settings.scramble) = (from, start, scramble);
        }
        if to.is_some() || goal.is_some() {
            (settings.to, settings.goal) = (to, goal);
        }
        settings.disks = self.number("disks")?.or(settings.disks);
        settings.pegs = self.number("pegs")?.or(settings.pegs);
        let [others @ .., last] = Rules::ALL.map(Rules::name);
        let rule_sets = format!("{} or {last}", others.join(", "));
        settings.rules =
            self.field("rules", &rule_sets, Rules::from_name)?.unwrap_or(settings.rules);
        settings.allow_reverse = self.flag("allow_reverse")?.unwrap_or(settings.allow_reverse);

        let options = &mut settings.options;
        let base = |text: &str| PegBase::from_number(text.parse().ok()?);
        options.peg_base = self.field("peg_base", "0 or 1", base)?.or(options.peg_base);
        if let Some(names) = self.names("peg_names")? {
            options.peg_names = names;
        }
        if let Some(names) = self.names("disk_names")? {
            options.disk_names = names;
        }
        options.disk_numbers =
            self.choice::<DiskNumbers>("disk_numbers")?.unwrap_or(options.disk_numbers);
        let template = self.scalar("template").map(|text| text.parse()).transpose();
        let template =
            template.map_err(|error| bad_record(format_args!("\"template\": {error}")))?;
        let notation = self.choice::<Notation>("notation")?;
        if template.is_some() || notation.is_some() {
            (options.template, options.notation) = (template, notation.unwrap_or_default());
        }
        let (extract, strict) = (self.flag("extract")?, self.flag("strict")?);
        (options.extract, options.strict) =
            (extract.unwrap_or(options.extract), strict.unwrap_or(options.strict));
        // A record that is no reply is rid of the flags that only a reply can have.
        if extract.or(strict).is_some() && !options.is_reply() {
            (options.answer_after, options.all_answers) = (None, false);
        }
        // Its spaces and line ends count.
        let marker = self
            .get("answer_after")
            .and_then(|json| serde_json::from_str::<String>(json.get()).ok());
        if let Some(marker) =
            marker.or_else(|| self.scalar("answer_after")).filter(|marker| !marker.is_empty())
        {
            options.answer_after = Some(marker);
        }
        options.all_answers = self.flag("all_answers")?.unwrap_or(options.all_answers);
        options.next_move = self.flag("next_move")?.unwrap_or(options.next_move);
        Ok(settings)
    }

    fn names(&self, key: &str) -> Result<Option<Vec<String>>, ReadError> {
        let Some(json) = self.get(key) else { return Ok(None) };
        let name = |name: &Value| {
            name.as_str()
                .map(str::to_owned)
                .or_else(|| name.as_u64().map(|number| number.to_string()))
        };
        let names = match serde_json::from_str(json.get()) {
            Ok(Value::Array(names)) => names.iter().map(name).collect(),
            Ok(Value::String(names)) => {
                Some(names.split_terminator(',').map(str::to_owned).collect())
            }
            _ => None,
        };
        let names: Vec<String> =
            names.ok_or_else(|| bad_record(format_args!("\"{key}\" must be an array of names")))?;
        Ok(Some(names).filter(|names| !names.is_empty()))
    }

    fn scalar(&self, key: &str) -> Option<String> {
        let json = self.get(key)?.get();
        let text = serde_json::from_str::<String>(json)
            .unwrap_or_else(|_| json.trim_end_matches(".0").to_owned());
        Some(text.trim().to_owned()).filter(|text| !text.is_empty())
    }

    fn field<T>(
        &self,
        key: &str,
        expected: &str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>, ReadError> {
        let read = |text: String| {
            parse(&text).ok_or_else(|| {
                bad_record(format_args!("\"{key}\" must be {expected}, not \"{}\"", excerpt(&text)))
            })
        };
        self.scalar(key).map(read).transpose()
    }

    fn number<T: FromStr>(&self, key: &str) -> Result<Option<T>, ReadError> {
        self.field(key, "a whole number", |text| text.parse().ok())
    }

    fn choice<T: FromStr + VariantNames>(&self, key: &str) -> Result<Option<T>, ReadError> {
        self.field(key, &T::VARIANTS.join(" or "), |text| text.replace('_', "-").parse().ok())
    }

    fn flag(&self, key: &str) -> Result<Option<bool>, ReadError> {
        self.field(key, "true or false", |text| match text.to_lowercase().as_str() {
            "true" | "1" => Some(true),
            "false" | "0" => Some(false),
            _ => None,
        })
    }
}

fn not_an_object(line: &str, error: &serde_json::Error) -> ReadError {
    let (text, column) = (line.trim(), error.column());
    let here = line.get(column.saturating_sub(1)..).unwrap_or_default();
    let cause = if text.contains('\r') {
        "its lines end with a bare carriage return, as on an old Mac; save it with line feeds"
    } else if here.starts_with("NaN") || here.starts_with("Infinity") {
        "NaN and Infinity are not JSON; write null"
    } else if text.starts_with(['[', ']']) {
        "this is an array, perhaps pretty-printed; write one record a line, with no array around them"
    } else if text == "{"
        || text.starts_with(['"', '}']) && line.starts_with([' ', '\t', '}'])
        || text.ends_with("},")
    {
        "this looks like part of a pretty-printed array or record; write one whole record a line"
    } else {
        "write one record a line"
    };
    bad_record(format_args!(
        "the line is not one JSON object (column {column}), \"{}\": {cause}",
        excerpt(line)
    ))
}
