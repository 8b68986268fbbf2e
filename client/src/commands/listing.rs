//! `solve` and `history`: the commands that print moves.

use std::io::{self, IsTerminal};

use hanoi_proto::v1::Certainty;
use hanoi_proto::v1::stream_solution_request::Source;
use hanoi_puzzle::notation::{Format, Transcriber, Writer};
use hanoi_puzzle::text::counted;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::args::{self, History, Solve};
use crate::failure::{Failure, Result};
use crate::json;
use crate::output::{Output, note};
use hanoi_client::remote::{Remote, SolutionStream};

/// The text of this many moves stays in the processor's cache.
const MOVES_PER_WRITE: usize = 4096;
const LONG_SOLUTION: u128 = 1 << 22;

pub async fn solve(remote: &Remote, args: Solve, out: &mut Output) -> Result<()> {
    let format = chosen(args.format, out)?;
    let source = match args.session {
        Some(id) => Source::SessionId(id),
        None => Source::Puzzle((&args.puzzle.resolve().map_err(Failure::usage)?).into()),
    };
    let limit = if args.length { Some(0) } else { args.limit };
    let mut solution =
        SolutionStream::open(remote, source, args.algorithm, args.skip, limit).await?;

    let length: u128 = solution.header.length.parse().map_err(|_| Failure::bad_reply())?;
    let certainty = solution.header.certainty();
    if certainty != Certainty::Exact {
        note("note: this solution is presumed shortest, but that is not proven");
    }
    if args.skip > length {
        note(format_args!(
            "note: --skip is past the end: the solution has {}",
            counted(length, "move")
        ));
    }
    if args.length {
        let length =
            length.saturating_sub(args.skip).min(args.limit.unwrap_or(u128::MAX)).to_string();
        return out.result(
            json::Length { length: &length, certainty: json::certainty(certainty) },
            || &length,
        );
    }

    let writer = start(format, solution.puzzle.pegs(), solution.left(), out)?;
    let progress = progress(solution.left());
    let mut transcriber = Transcriber::new(writer, solution.position);
    while let Some(bytes) = solution.next().await? {
        if format == Format::Bytes {
            out.bytes(&bytes)?;
        } else {
            for chunk in bytes.chunks(MOVES_PER_WRITE) {
                out.bytes(transcriber.moves(chunk).ok_or_else(Failure::bad_reply)?)?;
            }
        }
        progress.inc(bytes.len() as u64);
    }
    out.bytes(transcriber.tail().as_bytes())
}

pub async fn history(remote: &Remote, args: History, out: &mut Output) -> Result<()> {
    let format = chosen(args.format, out)?;
    let (snapshot, mut stream) = remote.history(&args.id).await?;
    let count = snapshot.session.moves.into();
    let mut writer = start(format, snapshot.puzzle.pegs(), count, out)?;
    while writer.written() < count {
        out.bytes(writer.moves(remote.more_history(&mut stream).await?.into_iter()))?;
    }
    out.bytes(writer.tail().as_bytes())
}

fn chosen(format: Option<args::Format>, out: &Output) -> Result<Format> {
    match (format.map(Format::from), out.json) {
        (None | Some(Format::Text), true) => Ok(Format::Json),
        (Some(_), true) => Err(Failure::usage("give either --json or --format, not both")),
        (Some(Format::Bytes), _) if io::stdout().is_terminal() => {
            Err(Failure::usage("--format bytes is not text; send it to a file or a pipe"))
        }
        (format, false) => Ok(format.unwrap_or_default()),
    }
}

fn start(format: Format, pegs: u8, count: u128, out: &mut Output) -> Result<Writer> {
    if !format.fits(pegs) {
        return Err(Failure::usage(format_args!(
            "--format named is for three pegs, and this puzzle has {pegs}; use text"
        )));
    }
    let writer = Writer::new(format, pegs);
    out.bytes(writer.head(count).as_bytes())?;
    Ok(writer)
}

/// Only for a file: whatever reads a pipe may be writing to the same terminal.
fn progress(moves: u128) -> ProgressBar {
    let is_file = std::fs::metadata("/dev/stdout").is_ok_and(|output| output.is_file());
    // The bar counts in 64 bits, which a solution can outgrow.
    let over = if moves > u128::from(u64::MAX) { "over " } else { "" };
    let template = format!("{{wide_bar}} {{human_pos}} moves, {{per_sec:0}}, {over}{{eta}} left");
    match ProgressStyle::with_template(&template) {
        Ok(style) if is_file && moves >= LONG_SOLUTION => {
            ProgressBar::new(moves.try_into().unwrap_or(u64::MAX))
                .with_style(style)
                .with_finish(ProgressFinish::AndClear)
        }
        _ => ProgressBar::hidden(),
    }
}
