//! A trace for a pipe: indented text, or JSON.

use hanoi_puzzle::trace::{Call, SolverState, StepKind, Steps, Trace, step_verdict};

use crate::failure::Result;
use crate::json;
use crate::output::Output;

pub fn print(trace: Trace, out: &mut Output) -> Result<()> {
    let mut calls_before = Vec::new();
    for (played, state) in trace {
        let why = state.why(played);
        if out.json {
            out.object(json::Explained::new(played, &state, &why))?;
            continue;
        }
        let headline = format_args!("{played}. {why}");
        match state {
            SolverState::Calls(calls) => {
                for (depth, call) in
                    calls.iter().enumerate().skip(still_open(&calls_before, &calls))
                {
                    indented(depth, call, out)?;
                }
                indented(calls.len(), headline, out)?;
                calls_before = calls;
            }
            SolverState::Tasks { waiting, .. } => {
                out.line(headline)?;
                for task in waiting.iter().rev() {
                    indented(1, format_args!("waiting: {task}"), out)?;
                }
            }
            SolverState::Steps(steps) => {
                out.line(headline)?;
                steps.iter().try_for_each(|step| indented(1, step_verdict(step), out))?;
            }
            _ => out.line(headline)?,
        }
    }
    Ok(())
}

/// Every step. What a call does is indented under it.
pub fn print_steps(mut steps: Steps, out: &mut Output) -> Result<()> {
    steps.try_for_each(|step| {
        let is_edge = matches!(step.kind, StepKind::Call | StepKind::Return);
        match out.json {
            true => out.object(json::ExplainedStep::from(&step)),
            false => indented(step.depth - usize::from(is_edge), step.sentence(), out),
        }
    })
}

/// How many of `calls` were under way at the move before. The innermost of them has since gone on
/// to a later step, so it is the first that differs.
fn still_open(before: &[Call], calls: &[Call]) -> usize {
    before.iter().zip(calls).position(|(then, now)| then != now).map_or(0, |depth| depth + 1)
}

fn indented(depth: usize, text: impl std::fmt::Display, out: &mut Output) -> Result<()> {
    out.line(format_args!("{:indent$}{text}", "", indent = 2 * depth))
}
