//! Joining replies to the tasks of `--tasks`, and keeping count of those that find no partner.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::io::{IsTerminal, stderr};
use std::path::Path;

use hanoi_puzzle::notation::ReadError;
use hanoi_puzzle::record::{Record, bad_record};
use hanoi_puzzle::tasks::{AnswerFormat, CustomId};
use hanoi_puzzle::text::{counted, escape, excerpt};
use hanoi_puzzle::{Puzzle, Settings};
use serde_json::value::{RawValue, to_raw_value};

use crate::failure::{Failure, Result};
use crate::input;

/// A note on a terminal names only so many. One that goes to a file names all.
const MOST_SHOWN: usize = 20;

pub struct Task {
    /// As JSON, since a row's id may be a number.
    pub id: Box<RawValue>,
    pub settings: Settings,
    pub meta: Option<Box<RawValue>>,
    name: String,
    question: (Puzzle, AnswerFormat),
    /// How many rows it has, and so how many replies each model owes it.
    samples: u64,
}

#[derive(Default)]
pub struct Join {
    tasks: Vec<Task>,
    /// By `id`, and by any `custom_id` of the researcher's own. One puzzle may be asked in two ways.
    by_name: HashMap<String, Vec<usize>>,
    /// For each model, how many replies each task has had. A request that failed names no model.
    replies: BTreeMap<Option<String>, HashMap<usize, u64>>,
    /// The replies that have no task.
    strays: Vec<String>,
    /// Each model and `custom_id` so far, and the names that have come again.
    answered: HashSet<(String, String)>,
    repeats: Vec<String>,
}

/// `7` and `"7"` are the same name.
fn name(json: &RawValue) -> String {
    serde_json::from_str(json.get())
        .unwrap_or_else(|_| json.get().trim_end_matches(".0").to_owned())
}

impl Join {
    /// Reads rows of `hanoi tasks`, or its requests. `flags` are what a row may override.
    pub fn read(path: &Path, flags: &Settings) -> Result<Self> {
        let (file, mut join) = (escape(&path.to_string_lossy()), Self::default());
        let fault = |why: String| Failure::usage(format_args!("--tasks {file}{why}"));
        for (number, line) in input::records(path).map_err(|error| fault(format!(": {error}")))? {
            let record = line.as_deref().map_err(bad_record).and_then(Record::parse);
            let added = record.and_then(|record| join.add(&record, flags));
            added.map_err(|error| fault(format!(", line {number}: {error}")))?;
        }
        if join.tasks.is_empty() { Err(fault(": it has no tasks".to_owned())) } else { Ok(join) }
    }

    fn add(&mut self, row: &Record, flags: &Settings) -> Result<(), ReadError> {
        if row.get("custom_id").and(row.get("response").or(row.get("result"))).is_some() {
            return Err(bad_record("this is a reply; give the tasks or the requests here"));
        }
        let custom_id = row.get("custom_id").map(name);
        let ours = custom_id.as_deref().and_then(CustomId::parse);
        let settings = row.settings(ours.map_or_else(|| flags.clone(), |it| it.settings(flags)))?;
        if settings.disks.is_none() && settings.start.is_none() && settings.goal.is_none() {
            return Err(bad_record(
                "it gives no puzzle; use the rows or the requests of `hanoi tasks`",
            ));
        }
        let (puzzle, options) = settings.clone().for_grading().map_err(bad_record)?;
        let id = (row.get("id").map(RawValue::to_owned))
            .or_else(|| to_raw_value(&ours?.task_id()).ok())
            .or_else(|| row.get("custom_id").map(RawValue::to_owned))
            .ok_or_else(|| bad_record("a task needs an \"id\""))?;

        let (name, question) = (name(&id), (puzzle, AnswerFormat::of(&options)));
        let mut known = self.by_name.get(&name).into_iter().flatten().copied();
        let at = known.find(|at| self.tasks[*at].question == question).unwrap_or(self.tasks.len());
        if at == self.tasks.len() {
            let (meta, name) = (row.get("meta").map(RawValue::to_owned), name.clone());
            self.tasks.push(Task { id, settings, meta, name, question, samples: 0 });
        }
        self.tasks[at].samples += 1;
        for name in [name].into_iter().chain(ours.map(|it| it.task_id()).or(custom_id)) {
            let places = self.by_name.entry(name).or_default();
            places.extend((!places.contains(&at)).then_some(at));
        }
        Ok(())
    }

    /// The task that `reply`, which stands at `place`, answers. It is counted as one of `model`'s.
    pub fn task_of(
        &mut self,
        reply: &Record,
        place: &str,
        model: Option<&str>,
    ) -> Result<&Task, ReadError> {
        let name = reply.get("custom_id").or(reply.get("id")).map(name);
        let found = name.as_deref().ok_or("the reply has no \"custom_id\" or \"id\"".to_owned());
        match found.and_then(|name| self.find(name)) {
            Ok(at) => {
                if let (Some(model), Some(name), Some(_)) = (model, name, reply.get("custom_id"))
                    && let Some((_, name)) = self.answered.replace((model.to_owned(), name))
                {
                    self.repeats.push(excerpt(&name));
                }
                let replies = self.replies.entry(model.map(str::to_owned)).or_default();
                *replies.entry(at).or_default() += 1;
                Ok(&self.tasks[at])
            }
            Err(why) => {
                self.strays.push(excerpt(name.as_deref().unwrap_or(place)));
                Err(bad_record(why))
            }
        }
    }

    fn find(&self, name: &str) -> Result<usize, String> {
        let ours = CustomId::parse(name);
        let id = ours.map_or_else(|| name.to_owned(), |it| it.task_id());
        match (self.by_name.get(&id).map_or(&[][..], Vec::as_slice), ours) {
            ([], _) => Err(format!("there is no task \"{}\" among the tasks", excerpt(&id))),
            (places, Some(CustomId { puzzle, format, .. })) => {
                let is_asked = |at: &usize| self.tasks[*at].question == (puzzle, format);
                places.iter().copied().find(is_asked).ok_or_else(|| {
                    format!("its request asked for `{}`, and its task does not", format.name())
                })
            }
            ([only], None) => Ok(*only),
            _ => Err(format!("several different tasks have the id \"{}\"", excerpt(&id))),
        }
    }

    /// For each model, or for all if there are not several: each task, and its number of replies.
    fn counts(&self) -> Vec<(String, Vec<(&Task, u64)>)> {
        let counts = |is_counted: &dyn Fn(Option<&String>) -> bool| {
            let replies = self.replies.iter().filter(|(model, _)| is_counted(model.as_ref()));
            let count = |at| replies.clone().filter_map(|(_, counts)| counts.get(&at)).sum();
            self.tasks.iter().enumerate().map(|(at, task)| (task, count(at))).collect()
        };
        let models: Vec<&String> = self.replies.keys().flatten().collect();
        let own = |model: &&String| {
            (format!(" from {}", excerpt(model)), counts(&|it| it.is_none_or(|it| it == *model)))
        };
        match models.len() {
            ..=1 => vec![(String::new(), counts(&|_| true))],
            _ => models.iter().map(own).collect(),
        }
    }

    pub fn lacks_replies(&self) -> bool {
        self.counts()
            .iter()
            .flat_map(|(_, counts)| counts)
            .any(|(task, count)| *count < task.samples)
    }

    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        for (model, counts) in self.counts() {
            let names = |is_meant: fn(u64, u64) -> bool| -> Vec<String> {
                let tasks = counts.iter().filter(|(task, count)| is_meant(*count, task.samples));
                tasks.map(|(task, _)| excerpt(&task.name)).collect()
            };
            let unanswered = names(|count, _| count == 0);
            let short = names(|count, samples| (1..samples).contains(&count));
            for (names, lack) in [(unanswered, "no reply"), (short, "fewer replies than samples")] {
                let subject = format!("{} with {lack}{model}", counted(names.len(), "task"));
                notes.extend(listing(&subject, &names));
            }
        }
        let noun = if self.strays.len() == 1 { "reply" } else { "replies" };
        notes.extend(listing(&format!("{} {noun} with no task", self.strays.len()), &self.strays));
        let subject = format!(
            "{} that one model answered again, as a further sample",
            counted(self.repeats.len(), "request")
        );
        notes.extend(listing(&subject, &self.repeats));
        notes
    }
}

fn listing(subject: &str, names: &[String]) -> Option<String> {
    let shown = if stderr().is_terminal() { names.len().min(MOST_SHOWN) } else { names.len() };
    let more =
        if shown < names.len() { ", …; send standard error to a file for all" } else { "" };
    (shown > 0).then(|| format!("{subject}: {}{more}", names[..shown].join(", ")))
}
