//! Finding the lines of the answer. Nothing here is given a start or a goal, so no reply can have
//! the board choose for it.

mod blocks;
mod choice;
mod echoes;
mod file;
mod gap;
mod intro;
mod list;
mod phases;
mod reply;
mod step;
mod strict;

pub use self::choice::{Claim, Passed};
pub use self::list::{PrintedBoard, RawList};
pub use self::phases::{Listing, Suspect};
pub use self::strict::{StrictAnswer, misses_template, strictly};
use self::{blocks::Block, blocks::Gatherer, file::File, gap::Gap};
pub use self::{intro::Tone, reply::Reply, step::check_move_stands, step::closing_move};
use super::frame::{Frame, Part, Tags};
use super::grammar::Grammar;
use super::{Comparer, Cursor, scan};
use crate::samples::rule;

/// A program's sentence shows within this much of a file.
const LEARNT_BYTES: usize = 1 << 17;

/// Hands each block of `parts` to `take`, with a state that `start` makes. It gives that state, and
/// the gap after the last block. If the lines show a pattern, they are all read again with it.
fn gather<T>(
    parts: &[Part],
    grammar: &mut Grammar,
    is_reply: bool,
    start: impl Fn() -> T,
    take: impl Fn(&mut T, Block, &Comparer),
) -> (T, Gap) {
    let pass = |grammar: &mut Grammar, most_bytes: usize| {
        let (mut state, mut gatherer) = (start(), Gatherer::new(is_reply));
        for Part { text, start, line, .. } in parts {
            // A mark, such as an answer's tag, stands between two parts.
            gatherer.gap.interrupts = true;
            let rest = &text[..text.floor_char_boundary(most_bytes)];
            scan::split(Cursor { rest, line: *line }, *start, grammar, |piece, grammar| {
                gatherer.take(piece);
                while let Some(block) = echoes::next(&mut gatherer.closed, 1, &grammar.comparer()) {
                    take(&mut state, block, &grammar.comparer());
                }
            });
        }
        let last_gap = gatherer.finish(parts.last().is_some_and(|part| part.tags != Tags::Closed));
        while let Some(block) = echoes::next(&mut gatherer.closed, 0, &grammar.comparer()) {
            take(&mut state, block, &grammar.comparer());
        }
        (state, last_gap)
    };
    let most_bytes = if is_reply { usize::MAX } else { LEARNT_BYTES };
    grammar.collect_samples();
    let first = pass(grammar, most_bytes);
    if !grammar.learn() && parts.iter().all(|part| part.text.len() <= most_bytes) {
        return first;
    }
    drop(first);
    pass(grammar, usize::MAX)
}

/// The one list of a plain file. It is `None` if the file has no moves, and no words either.
pub fn in_file(frame: &Frame, grammar: &mut Grammar) -> Option<RawList> {
    let (file, footer) = gather(&frame.said, grammar, false, File::default, File::take);
    let is_empty = frame.thinking.is_empty() && file.is_wordless(&footer);
    (!is_empty).then(|| file.finish(footer, grammar))
}

/// The lists of some parts of a reply.
pub fn in_parts(parts: &[Part], grammar: &mut Grammar, keeps_all: bool) -> Reply {
    let (mut reply, after) = gather(parts, grammar, true, || Reply::new(keeps_all), Reply::take);
    reply.finish(after, &grammar.comparer());
    reply
}

/// The lists that may be a reply's answer: those in its last `<answer>` tags, or else all.
pub fn in_reply(frame: &Frame, grammar: &mut Grammar) -> Reply {
    for index in frame.tagged() {
        let part = &frame.said[index];
        let mut reply = in_parts(&frame.said[index..=index], grammar, false);
        let is_only_a_format = part.tags == Tags::Open || part.text.trim() == "...";
        if reply.choice.answer.is_none() && is_only_a_format && rule("tags-that-hold-nothing") {
            continue;
        }
        let after = in_parts(&frame.said[index + 1..], grammar, false).choice.answer;
        if let Some((rival, Claim::Announced)) = after.filter(|_| rule("answer-after-the-tags")) {
            reply.choice.take_rival(rival, &grammar.comparer());
        }
        reply.is_tagged = true;
        return reply;
    }
    in_parts(&frame.said, grammar, false)
}
