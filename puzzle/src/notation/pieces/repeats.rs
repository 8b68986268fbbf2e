//! A long solution is mostly copies of its own earlier stretches, so those need not be read again.

use foldhash::HashMap;

use crate::notation::lines::Cursor;
use crate::notation::written::{ParsedMoves, Style};

const MOST_LINES: usize = 4096;
/// Text is compared this many bytes at a time. A shorter copy is not worth having.
const CHUNK: usize = 256;

/// Lines in a row that each hold one move and nothing else, all in one style.
#[derive(Default)]
pub(super) struct LineRun<'a> {
    style: Style,
    last_line: u32,
    /// Where each different line first stands.
    firsts: HashMap<&'a str, Cursor<'a>>,
}

impl<'a> LineRun<'a> {
    /// Takes the line `text`, which starts at `here`. If it and the lines after it copy earlier
    /// lines of the run, this says how many lines back those start, and gives the place after them.
    pub fn copy_at(
        &mut self,
        text: &'a str,
        found: &ParsedMoves,
        here: Cursor<'a>,
    ) -> Option<(u32, Cursor<'a>)> {
        let is_plain = matches!(&found.moves[..], [only] if only.number.is_none())
            && found.board.is_none()
            && !text.starts_with(['*', '#']);
        if !is_plain {
            return None;
        }
        let goes_on =
            std::mem::replace(&mut self.last_line, here.line).checked_add(1) == Some(here.line);
        if !goes_on || self.style != found.style {
            // The first line of a run may only restate the move before it, so it is never copied.
            (self.style, self.firsts) = (found.style, HashMap::default());
            return None;
        }
        let Some(first) = self.firsts.get(text) else {
            self.firsts.extend((self.firsts.len() < MOST_LINES).then_some((text, here)));
            return None;
        };
        let (earlier, rest) = (first.rest.as_bytes(), here.rest.as_bytes());
        let shared = CHUNK
            * earlier
                .chunks_exact(CHUNK)
                .zip(rest.chunks_exact(CHUNK))
                .take_while(|(one, other)| one == other)
                .count();
        let length = memchr::memrchr(b'\n', &rest[..shared])? + 1;
        let mut after = here;
        after.take(length);
        self.last_line = after.line - 1;
        Some((here.line - first.line, after))
    }
}
