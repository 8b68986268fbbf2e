//! What to tell a student: the smallest size that fails, what happened, and where to look.

use super::diagnosis::{Mistake, other_tower, solved_after};
use super::run::{End, Run};
use crate::grade::Judgement;
use crate::notation::{Cause, Replay};
use crate::text::{counted, escape};

const LONGEST_QUOTE: usize = 160;

pub fn of(runs: &[Run], mistake: Option<Mistake>) -> String {
    let Some(run) = runs.iter().find(|run| !run.is_solved()) else { return praise(runs) };
    let size = counted(run.disks, "disk");
    let (what, advice) = match mistake {
        Some(mistake) => (symptom(run, mistake), advice(mistake)),
        None if has_only_words(run, runs) => (
            format!(
                "no move can be read in what the program prints, such as \"{}\"",
                run.last_line
            ),
            "Print each move on a line of its own, with its two pegs set apart by spaces."
                .to_owned(),
        ),
        None => (what_happened(run), where_to_look(run, runs).to_owned()),
    };
    format!("With {size}, {what}. {advice}")
}

pub fn unbuilt(stderr: &str) -> String {
    format!(
        "The program could not be built{}. Mend the first error, and build it again.",
        cause(stderr)
    )
}

fn has_moves(runs: &[Run]) -> bool {
    runs.iter().any(|run| run.moves.attempts().len() > 0)
}

fn has_only_words(run: &Run, all: &[Run]) -> bool {
    run.is_whole && !run.last_line.is_empty() && !has_moves(all)
}

fn praise(runs: &[Run]) -> String {
    let longer =
        |run: &Run| run.verdict.result.as_ref().ok().filter(|it| !it.is_shortest()).cloned();
    let crash = runs.iter().find(|run| run.end == End::Crashed).map(|run| {
        let (size, cause) =
            (counted(run.disks, "disk"), cause(run.stderr.as_deref().unwrap_or("")));
        format!("With {size}, it ends with an error after its last move{cause}.")
    });
    let waste = runs.iter().find_map(|run| {
        let Judgement { accepted, optimal, .. } = longer(run)?;
        let (size, moves) = (counted(run.disks, "disk"), counted(accepted, "move"));
        Some(format!("With {size}, it takes {moves}, and {} would do.", optimal?))
    });
    let remarks: Vec<String> = waste.into_iter().chain(crash).collect();
    let remarks =
        if remarks.is_empty() { "It wastes no move.".to_owned() } else { remarks.join(" ") };
    format!("The program solves every size that was tried. {remarks}")
}

fn symptom(run: &Run, mistake: Mistake) -> String {
    match (mistake, other_tower(run), solved_after(run)) {
        (Mistake::FixedSize(disks), ..) => {
            format!("the program prints the moves for {disks} disks, as it does at every size")
        }
        (Mistake::WrongGoal, Some(peg), _) => {
            let goal = run.goals.first().and_then(|puzzle| puzzle.goal().tower_peg());
            format!("the tower ends on peg {peg}, and the goal is peg {}", goal.unwrap_or(peg))
        }
        (Mistake::DoesNotStop, _, Some(count)) => {
            format!(
                "the puzzle is solved after {}, but the program goes on",
                counted(count, "move")
            )
        }
        _ => what_happened(run),
    }
}

fn advice(mistake: Mistake) -> String {
    match mistake {
        Mistake::SwappedArguments(call) => format!(
            "The {} recursive call passes the pegs in the wrong order. For that call, work out where \
             the smaller disks are, and where they must go.",
            ["first", "second"][call]
        ),
        Mistake::WrongGoal => {
            "Every move is legal, so the method is sound. Look at where the program \
             starts, and at which peg it takes for the goal."
                .into()
        }
        Mistake::NoBaseMove => {
            "At every size, the moves of the smallest disk are missing. Look at the \
             base case, and at the size that the recursion starts with."
                .into()
        }
        Mistake::FixedSize(_) => {
            "It ignores the size that it is given. Look at where it reads the \
             number of disks, and at whether that number reaches the solver."
                .into()
        }
        Mistake::DoesNotStop => {
            "Look at the condition that should end its loop or its recursion. It is given one number, and then its input ends.".into()
        }
    }
}

fn what_happened(run: &Run) -> String {
    let judged = run.verdict.result.as_ref().ok().or(run.verdict.partial.as_ref());
    let moves = counted(judged.map_or(0, |it| it.accepted), "legal move");
    match (judged.and_then(|it| it.refusal.as_ref()), run.end, &run.verdict.result) {
        (_, End::Crashed, _) => {
            format!(
                "the program crashes after {moves}{}",
                cause(run.stderr.as_deref().unwrap_or(""))
            )
        }
        (Some(refusal), ..) => format!("move {} is illegal: {}", refusal.index, refusal.message),
        (_, End::TimedOut, _) => format!("the program runs out of time after {moves}"),
        (_, End::TooMuchOutput, _) => {
            "the program prints far more than a solution needs".to_owned()
        }
        (.., Err(error)) if error.cause == Cause::NoMoves => {
            "the program prints no moves".to_owned()
        }
        (.., Err(error)) if error.cause == Cause::UnknownDisk => {
            format!("\"{}\" names no disk of the puzzle", error.excerpt)
        }
        (.., Err(error))
            if error.cause == Cause::Ambiguous
                && let Some(fault) = fault_as_written(run) =>
        {
            fault
        }
        (.., Err(error)) => match error.line {
            Some(line) => {
                format!("its output cannot be read at line {line}, \"{}\"", error.excerpt)
            }
            None => "its output cannot be read".to_owned(),
        },
        (.., Ok(_)) => format!("the program stops after {moves}, before the puzzle is solved"),
    }
}

/// The reader has refused the list, since its values would play better in another order.
fn fault_as_written(run: &Run) -> Option<String> {
    let Replay { accepted, refusal, .. } = Replay::of(run.goals.first()?, run.moves.attempts());
    Some(format!("move {} is illegal if its first peg is the source: {}", accepted + 1, refusal?))
}

fn where_to_look(run: &Run, all: &[Run]) -> &'static str {
    match (run.end, &run.verdict.result) {
        (End::Crashed, _) => {
            "It is given the number of disks, and no other input. Run it that way yourself, and read the whole error."
        }
        (End::TimedOut | End::TooMuchOutput, _) => {
            "Check that each loop ends, and that each recursive call is for fewer disks."
        }
        (_, Err(error)) => match error.cause {
            Cause::NoMoves if has_moves(all) => {
                "It does print moves at other sizes, so look at its base case, and at the size that it starts with."
            }
            Cause::NoMoves => {
                "Check that it calls its solver, and prints each move on standard output."
            }
            Cause::UnknownDisk => {
                "Disks count from 1, so look at the number that it prints, and at its base case."
            }
            Cause::Ambiguous => {
                "Look at the order of the pegs where it prints a move, and where it starts the recursion."
            }
            _ => {
                "Print every move on a line of its own, with its two pegs, and nothing between the moves."
            }
        },
        (_, Ok(Judgement { refusal: Some(_), .. })) => {
            "Play its moves by hand at that size, and find the line of code that prints the first wrong one."
        }
        (_, Ok(_)) => "Play its moves by hand at that size, and see which disks it leaves behind.",
    }
}

/// The line of `stderr` that most likely says what went wrong, after a colon. A compiler's first error
/// is the one to mend, and in a trace of calls the other lines are indented.
fn cause(stderr: &str) -> String {
    let lines = || stderr.lines().filter(|line| line.starts_with(|c: char| !c.is_whitespace()));
    let names_fault =
        |line: &&str| ["error", "exception"].iter().any(|it| line.to_lowercase().contains(it));
    let quote = |line: &str| {
        let line = line.trim_end().trim_end_matches(['.', '?', '!']);
        format!(": {}", escape(&line[..line.floor_char_boundary(LONGEST_QUOTE)]))
    };
    lines().find(names_fault).or(lines().next_back()).map(quote).unwrap_or_default()
}
