//! Printing verdicts, and the table that sums them up.

use std::collections::BTreeMap;

use hanoi_proto::v1::{self, Certainty, Outcome};
use hanoi_puzzle::text::{counted, escape, excerpt};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::answer::Answer;
use crate::failure::{Exit, Failure, Result};
use crate::output::{Output, note};
use crate::{board, describe, json};

const OUTCOMES: [Outcome; 4] =
    [Outcome::Solved, Outcome::Unfinished, Outcome::Illegal, Outcome::Unreadable];
const LONGEST_NAME: usize = 1000;

pub struct Report {
    is_many: bool,
    /// By number of disks, which a bad record may lack, and in the order of `OUTCOMES`.
    tally: BTreeMap<Option<u8>, [u64; 4]>,
    progress: ProgressBar,
}

impl Report {
    pub fn new(is_many: bool) -> Self {
        let progress =
            match ProgressStyle::with_template("{spinner} {human_pos} checked, {per_sec:0}") {
                Ok(style) if is_many => {
                    ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear)
                }
                _ => ProgressBar::hidden(),
            };
        Self { is_many, tally: BTreeMap::new(), progress }
    }

    pub fn add(&mut self, answer: &Answer, verdict: &v1::Verdict, out: &mut Output) -> Result<()> {
        out.raise(match verdict.outcome() {
            Outcome::Solved => Exit::Done,
            Outcome::Unfinished | Outcome::Illegal => Exit::Refused,
            Outcome::Unreadable | Outcome::Unspecified => Exit::Usage,
        });
        let column = OUTCOMES.iter().position(|outcome| *outcome == verdict.outcome()).unwrap_or(3);
        self.tally.entry(answer.puzzle.map(|puzzle| puzzle.disks())).or_default()[column] += 1;

        let name = name(answer);
        self.progress.inc(1);
        self.progress.suspend(|| {
            let object = json::Verdict::new(&answer.id, answer.meta.as_deref(), verdict);
            out.result(object, || format!("{name}: {}", in_words(answer, verdict, self.is_many)))?;
            // Whoever feeds records through a pipe may be waiting for this one.
            out.flush()?;
            if !out.json {
                verdict.notes.iter().for_each(|text| note(format_args!("note: {name}: {text}")));
            }
            Ok(())
        })
    }

    pub fn finish(self, out: &mut Output) -> Result<()> {
        self.progress.finish_and_clear();
        if self.tally.is_empty() {
            return Err(Failure::usage("there are no records to check"));
        }
        if !self.is_many || out.json {
            return Ok(());
        }
        let row = |disks: &str, cells: [String; 4]| {
            format!("{disks:>5}{}", cells.map(|cell| format!("{cell:>12}")).concat())
        };
        out.line(format_args!(
            "\n{}",
            row("disks", OUTCOMES.map(|outcome| describe::outcome(outcome).to_owned()))
        ))?;
        let mut all = [0; 4];
        for (disks, counts) in &self.tally {
            out.line(row(
                &disks.map_or("?".to_owned(), |disks| disks.to_string()),
                counts.map(|count| count.to_string()),
            ))?;
            all = std::array::from_fn(|column| all[column] + counts[column]);
        }
        out.line(row("all", all.map(|count| count.to_string())))
    }
}

fn name(answer: &Answer) -> String {
    let name = serde_json::from_str(answer.id.get()).unwrap_or_else(|_| answer.id.get().to_owned());
    match name.as_str() {
        "-" => "stdin".to_owned(),
        long if long.len() > LONGEST_NAME => excerpt(long),
        name => escape(name),
    }
}

/// One line among many; or, alone, a few lines and the board.
fn in_words(answer: &Answer, verdict: &v1::Verdict, is_many: bool) -> String {
    let (optimal, sure) = (verdict.optimal.as_deref(), verdict.optimal_certainty());
    let mut parts = vec![match (verdict.outcome(), &verdict.refusal) {
        (Outcome::Solved, _) => {
            format!("solved {}", describe::score(verdict.accepted, optimal, sure))
        }
        (Outcome::Unfinished, _) => {
            format!("unfinished after {}", counted(verdict.accepted, "move"))
        }
        (_, Some(refusal)) => format!("illegal at {}", describe::refusal(refusal)),
        (_, None) => return format!("unreadable: {}", verdict.error),
    }];
    let is_solved = verdict.outcome() == Outcome::Solved;
    if !is_solved {
        // A distance that is given is as sure as the optimal one; a detour may be less so.
        let certainty = if verdict.remaining.is_some() && verdict.certainty() == Certainty::Unknown
        {
            sure
        } else {
            verdict.certainty()
        };
        let remaining = describe::count(verdict.remaining.as_deref(), certainty);
        parts.push(format!(
            "accepted {}, remaining {remaining}, fewest possible {}",
            verdict.accepted,
            describe::count(optimal, sure)
        ));
    }
    if let Some(index) = verdict.first_detour {
        let line = answer.moves.as_ref().ok().and_then(|list| list.line_of(index));
        parts.push(format!(
            "{} was the first to waste a step",
            describe::place(index, line.unwrap_or(0).into())
        ));
    }
    match verdict.position.parse().ok().filter(|_| !is_solved) {
        Some(position) if !is_many => parts.push(board::draw(&position)),
        Some(position) => parts.push(format!("position {position}")),
        None => {}
    }
    parts.join(if is_many { "; " } else { "\n" })
}
