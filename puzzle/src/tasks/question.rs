//! A task as it is put to a model: a row of JSON, or a request in a provider's batch.

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::custom_id::CustomId;
use super::format::AnswerFormat;
use super::prompt::Prompt;
use super::task::Task;
use crate::solve::Tables;

/// The most samples of one task.
pub const MOST_SAMPLES: u32 = 100_000;

/// A task with the prompt and the answer that a [`Prompt`] has given it.
#[derive(Clone, Debug)]
pub struct Question {
    task: Task,
    format: AnswerFormat,
    is_default: bool,
}

/// The keys after the task's are those of a record, so a row with a `text` is judged as it was asked.
#[derive(Serialize)]
struct Row<'a> {
    #[serde(flatten)]
    task: &'a Task,
    #[serde(skip_serializing_if = "Option::is_none")]
    extract: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    notation: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    peg_base: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    next_move: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sample: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    custom_id: Option<String>,
}

#[derive(Serialize)]
struct Request {
    custom_id: String,
    method: &'static str,
    url: &'static str,
    body: Map<String, Value>,
}

impl Prompt {
    /// `task`, with this prompt and an answer in its format. On many pegs this may build a table.
    pub fn ask(&self, mut task: Task, tables: &Tables) -> Question {
        let is_default = *self == Self::default();
        if !is_default {
            task.prompt = self.render(&task.puzzle, task.optimal);
        }
        if self.format != AnswerFormat::Moves {
            let solution = tables.guide(&task.puzzle).solve(&task.puzzle.start_state());
            task.answer = solution.ok().and_then(|solution| self.format.answer(&solution));
        }
        Question { task, format: self.format, is_default }
    }
}

impl Question {
    /// Its row. Samples count from 1.
    pub fn row(&self, sample: Option<u32>) -> impl Serialize {
        let is_triples = self.format == AnswerFormat::Triples;
        Row {
            task: &self.task,
            extract: (!self.is_default).then_some(true),
            notation: is_triples.then_some("triples"),
            peg_base: is_triples.then_some(0),
            next_move: (self.format == AnswerFormat::Step).then_some(true),
            sample,
            custom_id: sample.map(|sample| self.custom_id(sample)),
        }
    }

    /// Its line in an OpenAI Batch file. The prompt follows any `messages` that `body` has.
    pub fn request(&self, sample: u32, body: &Map<String, Value>) -> impl Serialize {
        let mut body = body.clone();
        let earlier = body.get("messages").and_then(Value::as_array).into_iter().flatten().cloned();
        let messages = earlier.chain([json!({"role": "user", "content": self.task.prompt})]);
        let messages = messages.collect();
        body.insert("messages".to_owned(), messages);
        let custom_id = self.custom_id(sample);
        Request { custom_id, method: "POST", url: "/v1/chat/completions", body }
    }

    fn custom_id(&self, sample: u32) -> String {
        CustomId { puzzle: self.task.puzzle, format: self.format, sample }.to_string()
    }
}
