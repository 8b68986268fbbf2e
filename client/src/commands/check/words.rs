//! A verdict, for people.

use hanoi_puzzle::grade::{Candidate, Grade, Judgement};
use hanoi_puzzle::{Certainty, Outcome, board};

use crate::describe;

/// One line among many; or, alone, a few lines and the board.
pub fn verdict(grade: &Grade, is_many: bool) -> String {
    let mut parts = vec![headline(grade)];
    parts.extend(
        grade.partial.iter().map(|partial| format!("before that: {}", describe::outcome(partial))),
    );
    let unsolved = grade.result.as_ref().ok().filter(|judged| judged.outcome != Outcome::Solved);
    parts.extend(unsolved.map(distances));
    if let Some(index) = grade.result.as_ref().ok().and_then(|judged| judged.first_detour) {
        let place = describe::place(index, grade.first_detour_line.unwrap_or(0).into());
        parts.push(format!("{place} was the first to waste a step"));
    }
    parts.extend(
        grade
            .first_wrong_board
            .map(|index| format!("the board printed after move {index} is wrong")),
    );
    parts.extend(unsolved.map(|judged| {
        if is_many {
            format!("position {}", judged.position)
        } else {
            board::draw(&judged.position)
        }
    }));
    parts.extend(grade.suggestions.iter().map(|suggestion| suggestion.message.clone()));
    parts.dedup();
    parts.extend(grade.candidates.iter().flatten().map(candidate));
    parts.join(if is_many { "; " } else { "\n" })
}

fn headline(grade: &Grade) -> String {
    match &grade.result {
        Ok(judged) if grade.next_move && judged.accepted == 1 => match judged.outcome {
            Outcome::Solved => "solved: a shortest solution starts with this move".to_owned(),
            _ => {
                "unfinished: the move is legal, but no shortest solution starts with it".to_owned()
            }
        },
        Ok(judged) => describe::outcome(judged),
        Err(error) if grade.is_bad_record() => format!("bad record: {error}"),
        Err(error) => format!("unreadable: {error}"),
    }
}

fn distances(judged: &Judgement) -> String {
    let count = |moves: Option<u128>, certainty: Certainty| {
        describe::count(moves.map(|moves| moves.to_string()).as_deref(), certainty.into())
    };
    // A distance that is given is as sure as the optimal one; a detour may be less so.
    let certainty = match (judged.remaining, judged.certainty) {
        (Some(_), Certainty::Unknown) => judged.optimal_certainty,
        (_, certainty) => certainty,
    };
    let (remaining, optimal) =
        (count(judged.remaining, certainty), count(judged.optimal, judged.optimal_certainty));
    format!("accepted {}, remaining {remaining}, fewest possible {optimal}", judged.accepted)
}

fn candidate(
    Candidate { grade, lines: (first, last), thinking, chosen, .. }: &Candidate,
) -> String {
    let lines =
        if first == last { format!("line {first}") } else { format!("lines {first} to {last}") };
    let role = match (thinking, chosen) {
        (true, _) => " (thinking)",
        (_, true) => " (the answer)",
        _ => "",
    };
    format!("list at {lines}{role}: {}", headline(grade))
}
