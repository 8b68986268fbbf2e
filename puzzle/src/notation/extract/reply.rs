//! Which parts of a model's reply are thinking, and which may hold its answer.

use std::ops::Range;

use crate::notation::lines::Cursor;
use crate::notation::unreadable::{Cause, ReadError};
use crate::text::excerpt;

const THINKING_TAGS: [&str; 5] = ["think", "thinking", "reasoning", "thought", "scratchpad"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ReplyPart {
    /// Thinking, or whatever comes before the text that the answer must follow.
    Thinking,
    Body,
    /// Inside `<answer>`.
    Answer {
        is_closed: bool,
    },
}

pub(super) struct Reply<'a> {
    pub parts: Vec<(ReplyPart, Cursor<'a>)>,
    /// Why there is no answer, whatever lists the parts hold.
    pub error: Option<ReadError>,
}

#[derive(Clone, Copy)]
struct Tag {
    is_answer: bool,
    closes: bool,
}

fn tags(text: &str) -> impl Iterator<Item = (Tag, Range<usize>)> {
    memchr::memchr2_iter(b'<', b'[', text.as_bytes()).filter_map(|start| {
        let (bytes, is_square) = (&text.as_bytes()[start + 1..], text.as_bytes()[start] == b'[');
        let closes = bytes.first() == Some(&b'/');
        let name = &bytes[usize::from(closes)..];
        let name = &name[..name
            .iter()
            .take(12)
            .position(|byte| *byte == if is_square { b']' } else { b'>' })?];
        let is = |known: &str| name.eq_ignore_ascii_case(known.as_bytes());
        let is_answer = !is_square && is("answer");
        let is_thinking = if is_square { is("think") } else { THINKING_TAGS.into_iter().any(is) };
        // A tag in backticks is only spoken of.
        let end = start + name.len() + 2 + usize::from(closes);
        let is_quoted = text[..start].ends_with('`')
            && text[end..].starts_with('`')
            && !text[end..].starts_with("``");
        ((is_answer || is_thinking) && !is_quoted)
            .then_some((Tag { is_answer, closes }, start..end))
    })
}

pub(super) fn split<'a>(text: &'a str, answer_after: Option<&str>) -> Reply<'a> {
    let mut parts: Vec<(ReplyPart, Range<usize>)> = Vec::new();
    let (mut part, mut start, mut settled) = (ReplyPart::Body, 0, 0);
    for (tag, place) in tags(text) {
        let (ended, next) = match (tag.is_answer, tag.closes, part) {
            (true, _, ReplyPart::Thinking) | (false, false, ReplyPart::Thinking) => continue,
            (true, false, _) => (ReplyPart::Body, ReplyPart::Answer { is_closed: false }),
            (true, true, ReplyPart::Body) => (ReplyPart::Body, ReplyPart::Body),
            (true, true, _) => (ReplyPart::Answer { is_closed: true }, ReplyPart::Body),
            (false, false, _) => (part, ReplyPart::Thinking),
            (false, true, ReplyPart::Thinking) => (ReplyPart::Thinking, ReplyPart::Body),
            // A chat template may open the thinking before the reply starts.
            (false, true, _) => {
                parts[settled..].iter_mut().for_each(|(part, _)| *part = ReplyPart::Thinking);
                settled = parts.len();
                (ReplyPart::Thinking, ReplyPart::Body)
            }
        };
        parts.push((ended, start..place.start));
        (part, start) = (next, place.end);
    }
    parts.push((part, start..text.len()));

    let mut error = (part == ReplyPart::Thinking).then(|| Cause::StillThinking.into());
    let marker = answer_after.map(|marker| (marker, text.rfind(marker)));
    if let Some((marker, None)) = marker {
        let ends_thinking = tags(marker).any(|(tag, _)| tag.closes && !tag.is_answer);
        let cause = if ends_thinking { Cause::StillThinking } else { Cause::NoMoves };
        error = Some(
            ReadError::from(cause)
                .saying(format_args!("there is no \"{}\", so there is no answer", excerpt(marker))),
        );
    }
    let cut = marker.and_then(|(marker, at)| Some(at? + marker.len())).unwrap_or(0);
    let halves = |(part, range): (ReplyPart, Range<usize>)| {
        let middle = cut.clamp(range.start, range.end);
        [
            (ReplyPart::Thinking, range.start..middle, false),
            (part, middle..range.end, part != ReplyPart::Body),
        ]
    };
    let mut cursor = Cursor::new(text);
    let placed = parts
        .into_iter()
        .flat_map(halves)
        .filter(|(_, range, keep)| *keep || !range.is_empty())
        .map(|(part, range, _)| {
            cursor.take(range.start - (text.len() - cursor.rest.len()));
            (part, Cursor { rest: &text[range], line: cursor.line })
        });
    Reply { parts: placed.collect(), error }
}
