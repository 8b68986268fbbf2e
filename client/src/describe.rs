//! Sessions and counts, in words.

use hanoi_proto::v1::{self, Certainty, SessionStatus};
use hanoi_puzzle::grade::Judgement;
use hanoi_puzzle::text::{counted, escape, escape_name};
use hanoi_puzzle::{Outcome, Puzzle, board};

use crate::advice::{self, WayBack};
use hanoi_client::remote::Snapshot;

/// A count that may be missing or only presumed, and never looks surer than it is.
pub fn count(moves: Option<&str>, certainty: Certainty) -> String {
    match (moves, certainty) {
        (Some(moves), Certainty::Presumed) => format!("{} (presumed)", escape(moves)),
        (Some(moves), _) => escape(moves),
        (None, Certainty::Exact) => "none (dead end)".to_owned(),
        (None, _) => "unknown".to_owned(),
    }
}

pub fn remaining(session: &v1::Session) -> String {
    count(session.remaining.as_deref(), session.certainty())
}

pub fn optimal(session: &v1::Session) -> String {
    count(session.optimal.as_deref(), session.optimal_certainty())
}

/// `in 9 moves; the fewest possible is 7`.
pub fn score(moves: u64, optimal: Option<&str>, certainty: Certainty) -> String {
    let made = counted(moves, "move");
    match (optimal == Some(&moves.to_string()), certainty) {
        (true, Certainty::Exact) => format!("in {made}, the fewest possible"),
        (true, _) => format!("in {made}, presumed the fewest possible"),
        (false, _) => format!("in {made}; the fewest possible is {}", count(optimal, certainty)),
    }
}

pub fn solved(session: &v1::Session) -> String {
    format!(
        "Solved {}.",
        score(session.moves, session.optimal.as_deref(), session.optimal_certainty())
    )
}

/// `3 disks, classic rules`.
pub fn puzzle(puzzle: &Puzzle) -> String {
    let pegs =
        if puzzle.pegs() > 3 { format!(" on {} pegs", puzzle.pegs()) } else { String::new() };
    let reverses = if puzzle.allow_reverse() { ", reverses allowed" } else { "" };
    format!("{}{pegs}, {} rules{reverses}", counted(puzzle.disks(), "disk"), puzzle.rules())
}

pub fn goal(puzzle: &Puzzle) -> String {
    puzzle
        .goal()
        .tower_peg()
        .map_or_else(|| puzzle.goal().to_string(), |peg| format!("all on {peg}"))
}

/// The board, and how the session stands.
pub fn session(snapshot: &Snapshot) -> String {
    let Snapshot { session, puzzle, position } = snapshot;
    let mut title = format!("{}, goal {}", self::puzzle(puzzle), goal(puzzle));
    if !session.label.is_empty() {
        title = format!("{}: {title}", escape(&session.label));
    }
    let (board, standing) = (board::draw(position), standing(session));
    format!("{title}\n{board}\n{standing} Revision {}.", session.revision)
}

pub fn standing(session: &v1::Session) -> String {
    match session.status() {
        SessionStatus::Solved => solved(session),
        SessionStatus::DeadEnd => {
            "Dead end: every way to the goal reverses the last move. Undo leads out.".to_owned()
        }
        _ => format!(
            "Moves {}, remaining {}, fewest possible {}.",
            session.moves,
            remaining(session),
            optimal(session)
        ),
    }
}

/// `week 1 (student1)`, or else the id.
pub fn session_name(session: &v1::Session) -> String {
    match (escape(&session.label), escape_name(&session.owner)) {
        (label, owner) if label.is_empty() && owner.is_empty() => session.id.clone(),
        (label, owner) if label.is_empty() || owner.is_empty() => label + &owner,
        (label, owner) => format!("{label} ({owner})"),
    }
}

/// `unfinished after 3 moves`.
pub fn outcome(judged: &Judgement) -> String {
    let sent = v1::Verdict::from(judged.clone());
    match (&sent.refusal, judged.outcome) {
        (Some(refused), _) => format!("illegal at {}", refusal(refused, WayBack::Flag)),
        (None, Outcome::Solved) => format!(
            "solved {}",
            score(judged.accepted, sent.optimal.as_deref(), sent.optimal_certainty())
        ),
        (None, _) => format!("unfinished after {}", counted(judged.accepted, "move")),
    }
}

/// `words` with a capital and a full stop.
pub fn sentence(words: &str) -> String {
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}

/// `move 2 (line 5)`.
pub fn place(index: u64, line: u64) -> String {
    if line == 0 { format!("move {index}") } else { format!("move {index} (line {line})") }
}

pub fn why_refused(refusal: &v1::Refusal, way_back: WayBack) -> String {
    let message = escape(&refusal.message);
    match refusal.reason().try_into() {
        Ok(reason) => advice::on_refusal(reason, &message, way_back),
        Err(_) => message,
    }
}

pub fn refusal(refusal: &v1::Refusal, way_back: WayBack) -> String {
    let (place, why) = (place(refusal.index, refusal.line), why_refused(refusal, way_back));
    format!("{place}: {why} [{}]", refusal.reason().name())
}

pub fn status(status: SessionStatus) -> &'static str {
    match status {
        SessionStatus::Solved => "solved",
        SessionStatus::DeadEnd => "dead_end",
        SessionStatus::Playing | SessionStatus::Unspecified => "playing",
    }
}

pub fn ending(end: v1::WatchEnd) -> &'static str {
    match end {
        v1::WatchEnd::Expired => "the session expired, and was deleted",
        v1::WatchEnd::Deleted | v1::WatchEnd::Unspecified => "the session was deleted",
    }
}
