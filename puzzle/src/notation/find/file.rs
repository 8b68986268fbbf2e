//! A plain file: one list, with only titles before it, totals after it, and captions within.

use foldhash::HashMap;

use super::blocks::Block;
use super::gap::{Aside, Gap};
use super::list::RawList;
use crate::notation::grammar::Grammar;
use crate::notation::{Cause, Comparer, Note, Other, Prose, Topic};
use crate::samples::rule;
use crate::text::excerpt;

/// A program prints no more different lines than this with each move.
const MOST_CAPTIONS: usize = 16;

/// A line between moves, and how often lines of its wording stand there.
struct Caption {
    line: u32,
    after: usize,
    count: usize,
}

#[derive(Default)]
pub struct File {
    list: RawList,
    title: Option<Gap>,
    captions: HashMap<u64, Caption>,
    /// The first line of a picture, and how many moves come before it.
    picture: Option<(u32, usize)>,
}

impl File {
    pub fn take(&mut self, Block { list, gap, .. }: Block, comparer: &Comparer) {
        gap.asides.iter().for_each(|aside| self.check_anywhere(aside));
        if self.list.moves.is_empty() {
            self.title = self.title.take().filter(|title| !title.asides.is_empty()).or(Some(gap));
        } else {
            gap.asides.iter().for_each(|aside| self.check_between_moves(aside));
        }
        self.list.join(list, comparer);
    }

    /// A line that may be a move is never passed over.
    fn check_anywhere(&mut self, aside: &Aside) {
        match &aside.what {
            Other::NearMiss(error, _) => self.list.fail(error.clone()),
            Other::Omission => self.list.fail(Cause::Abbreviated.at(aside.line)),
            Other::Picture => drop(self.picture.get_or_insert((aside.line, self.list.moves.len()))),
            Other::Call | Other::Prose(_) => {}
        }
    }

    fn check_between_moves(&mut self, &Aside { line, ref what, .. }: &Aside) {
        let Other::Prose(Prose { topic, values, wording, .. }) = *what else {
            if *what == Other::Call {
                self.list.fail(Cause::CallTrace.at(line));
            }
            return;
        };
        let is_number = matches!(topic, Topic::Number(_)) && self.width().is_some();
        let denies = matches!(topic, Topic::Denial | Topic::Undoing) && rule("caption-that-denies");
        let is_stray = denies
            || values >= 2 && rule("caption-with-two-values")
            || is_number && rule("number-among-rows");
        if is_stray || self.captions.len() > MOST_CAPTIONS {
            return self.list.fail(Cause::Stray.at(line));
        }
        let caption = Caption { line, after: self.list.moves.len(), count: 0 };
        self.captions.entry(wording).or_insert(caption).count += 1;
    }

    /// How many numbers each move has, if it has nothing else.
    fn width(&self) -> Option<u8> {
        self.list.moves.last()?.form.row_width()
    }

    /// `footer` is the gap after the last block.
    pub fn finish(mut self, footer: Gap, grammar: &Grammar) -> RawList {
        let (disks, pegs) = (grammar.disks.count, grammar.pegs);
        self.list.is_habit_known = grammar.known_form().is_some();
        footer.asides.iter().for_each(|aside| self.check_anywhere(aside));
        let (title, moves) = (self.title.take().unwrap_or_default(), self.list.moves.len());
        if moves > 0 {
            self.check_edges(&title, &footer, disks.max(pegs).into());
            self.check_captions();
            self.note_margin(&title, Note::Title);
            self.note_margin(&footer, Note::Footer);
        } else if self.list.boards.is_empty() {
            let call = footer.asides.iter().filter(|aside| aside.what == Other::Call).nth(1);
            let error = call.map_or(Cause::NoMoves.into(), |call| Cause::CallTrace.at(call.line));
            self.list.fail(self.picture.map_or(error, |(line, _)| Cause::Picture.at(line)));
        }
        self.list.finish(disks);
        self.list
    }

    /// Refuses a line that touches the list and may be a move that went wrong.
    fn check_edges(&mut self, title: &Gap, footer: &Gap, largest_value: u32) {
        let (moves, width) = (self.list.moves.len(), self.width());
        let is_value = |it: u32| width.is_some() && it as usize != moves && it <= largest_value;
        for (aside, after) in [(title.asides.last(), 0), (footer.asides.first(), moves)] {
            let Some((line, Some(topic))) = aside.map(|it| (it.line, it.topic())) else { continue };
            let is_cut = match topic {
                Topic::Opening => footer.asides.len() == 1 && rule("cut-after-a-word"),
                Topic::Number(number) => is_value(number) && rule("cut-after-a-number"),
                _ => false,
            };
            if width.map(Topic::BrokenRow) == Some(topic) && rule("broken-row-at-an-end") {
                self.list.fail_after(after, Cause::OddOneOut.at(line));
            } else if after > 0 && topic == Topic::Undoing && rule("last-move-undone") {
                self.list.fail(Cause::Unclear.at(line).saying("this may take back the last move"));
            } else if after > 0 && is_cut {
                self.list.fail(Cause::CutOff.at(line));
            }
        }
    }

    /// What a program prints with every move is part of its template. Anything rarer stands out.
    fn check_captions(&mut self) {
        let (moves, captions) = (self.list.moves.len(), self.captions.values());
        let is_rare = |it: &&Caption| (moves < 3 || it.count + 1 < moves) && rule("rare-caption");
        match captions.clone().filter(is_rare).min_by_key(|caption| caption.line) {
            Some(stray) => self.list.fail_after(stray.after, Cause::Stray.at(stray.line)),
            None => self.list.notes.extend(captions.map(|it| it.line).min().map(Note::Captions)),
        }
        match self.picture {
            // Rows of digits cannot be told from the rest of a picture.
            Some((line, after)) if self.width().is_some() && rule("rows-beside-a-picture") => {
                self.list.fail_after(after, Cause::Picture.at(line))
            }
            picture => self.list.notes.extend(picture.and(Some(Note::Pictures))),
        }
    }

    fn note_margin(&mut self, margin: &Gap, note: fn((u32, u32), String) -> Note) {
        let moves = self.list.moves.len();
        let total = |aside: &Aside| match aside.topic()? {
            Topic::Total([a, b]) | Topic::Number(a @ b) => Some((aside.line, a, b)),
            _ => None,
        };
        self.list.notes.extend(margin.lines().map(|lines| note(lines, excerpt(&margin.quote))));
        if let Some((line, first, stated)) = margin.asides.iter().rev().find_map(total)
            && ![first, stated].contains(&(moves as u32))
        {
            self.list.notes.push(Note::WrongTotal { line, stated, moves });
        }
    }

    /// Whether the whole text has no moves, and no words but a total. It is then a list of none.
    pub fn is_wordless(&self, text: &Gap) -> bool {
        let is_silent = |aside: &Aside| match aside.what {
            Other::Prose(prose) => prose.wording == 0 || matches!(prose.topic, Topic::Total(_)),
            _ => false,
        };
        self.title.is_none() && text.asides.iter().all(is_silent)
    }
}
