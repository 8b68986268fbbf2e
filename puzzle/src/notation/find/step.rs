//! A reply that was asked to end with the next move only. Its reasoning may list any moves.

use super::choice::Passed;
use super::intro::{Intro, Link, Tone};
use super::list::RawList;
use super::reply::Reply;
use super::strict::closing_lines;
use crate::notation::frame::Frame;
use crate::notation::grammar::{Grammar, LONGEST_PIECE};
use crate::notation::{Cause, Comparer, Note, RawMove, Read, Statement};

/// In a whole solution these would be no more than a remark.
const NAMES_OF_THE_ANSWER: [&str; 3] = ["next move", "first move", "best move"];

/// The move on the reply's last line, with that line's number. It is refused if it differs from the
/// list before it, and the text shows it to be a later move or an alternative.
pub fn closing_move(
    frame: &Frame,
    reply: &Reply,
    grammar: &mut Grammar,
) -> Option<Read<(RawList, u32)>> {
    let lines = closing_lines(frame).take_while(|(text, _)| text.len() <= LONGEST_PIECE);
    let lines = lines.map(|(text, line)| (text, line, grammar.parse(text)));
    let mut lines = lines.filter(|(.., parsed)| parsed.statement != Statement::Fence);
    let ((text, line, last), above) = (lines.next()?, lines.next());
    let found = last.statement.moves().filter(|found| found.flaw.is_none())?;
    let move_above = above.as_ref().filter(|it| it.2.statement.moves().is_some()).map(|it| it.1);
    let is_disowned =
        reply.choice.answer.iter().any(|(it, _)| it.intro.disowns && it.lines.1 == line);
    if move_above.is_some_and(|above| above + 1 == line) || is_disowned {
        return None;
    }

    let (words, mut intro) = (format!("{} {text}", above.map_or("", |it| it.0)), Intro::default());
    intro.add(&words);
    let is_named = NAMES_OF_THE_ANSWER.iter().any(|name| words.to_lowercase().contains(name));
    let is_claimed = intro.tone == Tone::Announces || is_named && move_above.is_none();
    let is_aside =
        intro.tone == Tone::Digresses || intro.link != Link::Unknown || move_above.is_some();
    let lists = reply.choice.answer.iter().map(|(answer, _)| answer);
    let before = lists.chain(&reply.choice.earlier).find(|other| other.lines.0 < line);
    let before = before.filter(|it| differs(&it.list.moves, &found.moves, &grammar.comparer()));
    if before.is_some_and(|before| is_aside || before.intro.promises_answer) && !is_claimed {
        return Some(Err(Cause::Ambiguous
            .at(line)
            .saying("the next move may be this one, or an earlier one")));
    }
    let moves = found.moves.iter().map(|raw| raw.at_line(line)).collect();
    let mut list = RawList { moves, notes: vec![Note::Judged(line, line)], ..RawList::default() };
    list.finish(grammar.disks.count);
    Some(Ok((list, line)))
}

/// For a reply that ends in words. One move finishes no puzzle, so the board cannot raise these doubts.
pub fn check_move_stands(reply: &Reply, comparer: &Comparer) -> Read<()> {
    let Some((answer, _)) = &reply.choice.answer else { return Ok(()) };
    let mut rivals = reply.choice.later.iter().filter(|(_, passed)| *passed == Passed::Rival);
    let has_rival =
        rivals.any(|(other, _)| differs(&answer.list.moves, &other.list.moves, comparer));
    let why = "the reply seems to take this move back, or to offer another";
    match has_rival || reply.afterword.intro.retracts {
        true => Err(Cause::Ambiguous.at(answer.lines.0).saying(why)),
        false => Ok(()),
    }
}

/// Whether two lists start with different moves.
fn differs(one: &[RawMove], other: &[RawMove], comparer: &Comparer) -> bool {
    one.first().zip(other.first()).is_some_and(|(one, other)| !comparer.is_same(one, other))
}
