//! The figures of one group of verdicts.

use std::collections::BTreeMap;

use serde_json::Value;

use super::intervals::{self, Samples};
use super::label::Label;

/// A row's figures by name.
pub type Figures = Vec<(String, Value)>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Solved,
    Unfinished,
    Illegal,
    Unreadable,
    BadRecord,
}

impl Outcome {
    pub fn of(verdict: &Value) -> Option<Self> {
        Some(match verdict["outcome"].as_str()? {
            "solved" => Self::Solved,
            "unfinished" => Self::Unfinished,
            "illegal" => Self::Illegal,
            "unreadable" if verdict["cause"] == "BAD_RECORD" => Self::BadRecord,
            "unreadable" => Self::Unreadable,
            _ => return None,
        })
    }
}

#[derive(Debug, Default)]
pub struct Summary {
    /// How many verdicts have each [`Outcome`].
    outcomes: [u64; 5],
    shortest: u64,
    truncated: u64,
    score: Mean,
    tokens: Mean,
    refusals: Vec<u64>,
    /// By their `id`.
    pub tasks: BTreeMap<Label, Samples>,
    /// A verdict with no `id` is the only sample of its task.
    pub nameless: Vec<Samples>,
}

#[derive(Debug, Default)]
struct Mean {
    sum: f64,
    count: u64,
}

impl Mean {
    fn add(&mut self, value: Option<f64>) {
        self.sum += value.unwrap_or(0.0);
        self.count += u64::from(value.is_some());
    }

    fn value(&self) -> Option<f64> {
        (self.count > 0).then(|| self.sum / self.count as f64)
    }
}

/// Tools that pass verdicts on may write 7 as 7.0 or "7".
fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.parse().ok()).filter(|number| number.is_finite())
}

impl Summary {
    pub fn add(&mut self, outcome: Outcome, verdict: &Value) {
        self.outcomes[outcome as usize] += 1;
        // A bad record says nothing of the answers, so it is in no other figure.
        if outcome == Outcome::BadRecord {
            return;
        }
        let is_solved = outcome == Outcome::Solved;
        let lengths = number(&verdict["accepted"]).zip(number(&verdict["optimal"]));
        self.shortest +=
            u64::from(is_solved && lengths.is_some_and(|(accepted, optimal)| accepted <= optimal));
        self.truncated +=
            u64::from(verdict["truncated"] == true || number(&verdict["truncated"]) == Some(1.0));
        self.score.add(number(&verdict["score"]));
        self.tokens.add(number(&verdict["tokens"]));
        self.refusals.extend(number(&verdict["refusal"]["index"]).map(|index| index as u64));
        let samples = match &verdict["id"] {
            Value::Null => self.nameless.push_mut(Samples::default()),
            id => self.tasks.entry(Label::new(id)).or_default(),
        };
        samples.count += 1;
        samples.solved += u64::from(is_solved);
    }

    fn median_refusal(&self) -> Value {
        let mut moves = self.refusals.clone();
        moves.sort_unstable();
        let Some(upper) = moves.get(moves.len() / 2) else { return Value::Null };
        let lower = moves[(moves.len() - 1) / 2];
        match (upper - lower) % 2 {
            0 => lower.midpoint(*upper).into(),
            _ => (lower.midpoint(*upper) as f64 + 0.5).into(),
        }
    }

    /// Scripts depend on these names and their order: add at the end, and never change one.
    pub fn figures(&self, pass_at: &[u32]) -> Figures {
        let [solved, unfinished, illegal, unreadable, bad_records] = self.outcomes;
        let count = solved + unfinished + illegal + unreadable;
        let tasks: Vec<Samples> = self.tasks.values().chain(&self.nameless).copied().collect();
        let interval = intervals::rate(&tasks);
        // The verdicts of an older release have no score, and a mean of the rest would mislead.
        let score = self.score.value().filter(|_| self.score.count == count);
        let figures: [(&str, Value); _] = [
            ("count", count.into()),
            ("solved", solved.into()),
            ("rate", interval.map(|it| it.estimate).into()),
            ("low", interval.map(|it| it.low).into()),
            ("high", interval.map(|it| it.high).into()),
            ("shortest", self.shortest.into()),
            ("unfinished", unfinished.into()),
            ("illegal", illegal.into()),
            ("unreadable", unreadable.into()),
            ("score", score.into()),
            ("median_refusal", self.median_refusal()),
            ("bad_records", bad_records.into()),
            ("tasks", tasks.len().into()),
            ("truncated", self.truncated.into()),
            ("tokens", self.tokens.value().into()),
        ];
        let pass_at =
            pass_at.iter().map(|k| (format!("pass_at_{k}"), intervals::pass_at(&tasks, *k).into()));
        figures.into_iter().map(|(name, value)| (name.to_owned(), value)).chain(pass_at).collect()
    }
}
