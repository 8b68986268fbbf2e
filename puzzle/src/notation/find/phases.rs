//! A reply's list may be written in phases. Only the text says which blocks are one list.

use foldhash::{HashMap, HashSet};

use super::blocks::Block;
use super::gap::{Aside, Gap};
use super::intro::{Intro, Link, Tone};
use super::list::RawList;
use crate::notation::{Comparer, Other, PegName, Prose, RawMove, Topic};
use crate::samples::rule;

/// A list keeps only so many of its seams and of the lines beside it, the latest among them.
const MOST_KEPT: usize = 16;

/// A line in or beside a list that may be one of its moves.
#[derive(Clone, Debug)]
pub struct Suspect {
    /// How many of the list's moves come before it.
    pub after: usize,
    pub aside: Aside,
    /// On how many sides a move stands on the very next line.
    pub touches: u8,
}

/// One or more blocks of a reply that make a list.
#[derive(Clone, Debug, Default)]
pub struct Listing {
    pub list: RawList,
    pub start: usize,
    pub lines: (u32, u32),
    pub intro: Intro,
    /// The number of its first step.
    pub first_step: Option<u32>,
    /// The indexes of the moves that follow prose, where no step number shows that the list goes on.
    pub seams: Vec<usize>,
    pub suspects: Vec<Suspect>,
    pub is_inline: bool,
    pub unread: usize,
    blocks: usize,
    last_step: Option<u32>,
    /// Where the list leaves each disk that it names.
    places: HashMap<u8, PegName>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Joint {
    Apart,
    /// The lines touch, or the step numbers go on.
    Sure,
    /// The wording or the disks say so.
    Likely,
}

impl Listing {
    pub fn new(block: Block, comparer: &Comparer) -> Self {
        let Block { start, lines: (line, _), steps: (first_step, _), is_inline, .. } = block;
        let (intro, lines) = (block.gap.intro, (line, 0));
        let mut listing = Self { start, lines, intro, first_step, is_inline, ..Self::default() };
        listing.add_suspects(&block.gap, Some(block.lines.0));
        listing.append(block, comparer);
        listing
    }

    /// Adds `block` if it is more of this list, and otherwise gives it back.
    pub fn extend(&mut self, block: Block, comparer: &Comparer) -> Option<Block> {
        match self.joint(&block, comparer) {
            Joint::Apart => return Some(block),
            Joint::Sure => {}
            Joint::Likely => {
                self.seams.truncate(MOST_KEPT);
                self.seams.push(self.list.moves.len());
                self.add_suspects(&block.gap, Some(block.lines.0));
            }
        }
        self.is_inline = false;
        self.append(block, comparer);
        None
    }

    fn append(&mut self, block: Block, comparer: &Comparer) {
        let moves = block.list.moves.iter();
        self.places.extend(moves.filter_map(|raw| Some((comparer.disk(raw)?, raw.to))));
        self.last_step = if block.steps.0.is_some() { block.steps.1 } else { self.last_step };
        (self.lines.1, self.unread) = (block.lines.1, self.unread + block.unread);
        self.blocks += 1;
        self.list.join(block.list, comparer);
    }

    /// Keeps the lines of `gap` that may be moves. The next move, if any, stands on line `next`.
    pub fn add_suspects(&mut self, gap: &Gap, next: Option<u32>) {
        let (after, last_line) = (self.list.moves.len(), self.lines.1);
        let row = self.list.moves.last().and_then(|raw| raw.form.row_width()).map(Topic::BrokenRow);
        for aside in &gap.asides {
            let is_below = last_line > 0 && aside.line <= last_line.saturating_add(1);
            let is_above = next.is_some_and(|next| next <= aside.line + 1);
            let touches = u8::from(is_below) + u8::from(is_above);
            let may_be_move = match &aside.what {
                Other::Prose(Prose { topic, values, .. }) => match *topic {
                    Topic::Opening if is_below && next.is_none() => rule("reply-cut-after-a-word"),
                    own if is_below && Some(own) == row => rule("reply-with-a-broken-row"),
                    Topic::Puzzle | Topic::Task | Topic::Total(_) => false,
                    _ => touches == 2 && *values >= 2 && rule("unread-line-between-moves"),
                },
                what => matches!(what, Other::NearMiss(..)) || *what == Other::Call && touches == 2,
            };
            if may_be_move {
                self.suspects.truncate(MOST_KEPT);
                self.suspects.push(Suspect { after, aside: aside.clone(), touches });
            }
        }
    }

    fn joint(&self, block: &Block, comparer: &Comparer) -> Joint {
        use Joint::*;
        let (Intro { tone, link, .. }, step) = (block.gap.intro, block.steps.0);
        let (own, new) = (&self.list.moves, &block.list.moves);
        let (Some(last), Some(first)) = (own.last(), new.first()) else {
            let are_boards = self.list.has_only_boards() && block.list.has_only_boards();
            let goes_on = are_boards && tone == Tone::Plain;
            return if goes_on && rule("boards-in-paragraphs") { Sure } else { Apart };
        };
        let restarts = step == Some(1) && self.last_step.is_some() && last.shape() == first.shape();
        let touches = !block.gap.interrupts && block.lines.0 <= self.lines.1 + 1 && !restarts;
        let counts_on = step.is_some() && self.last_step.map(|it| it.saturating_add(1)) == step;
        let disks_go_on = self.disks_go_on(new, comparer);
        let is_alike = last.form == first.form && disks_go_on.is_none();
        // Each move may have one plain line before it.
        let is_plain =
            |it: &Prose| it.values <= 1 && !matches!(it.topic, Topic::Denial | Topic::Undoing);
        let has_caption =
            matches!(&block.gap.asides[..], [Aside { what: Other::Prose(it), .. }] if is_plain(it));
        let is_captioned = has_caption && own.len() == self.blocks && new.len() == 1;
        let same = own.iter().zip(new).take_while(|(one, other)| comparer.is_same(one, other));
        let is_said_again = || same.clone().count() == own.len();
        match (tone, link) {
            _ if touches && rule("touching-lines") => Sure,
            (Tone::Announces, _) if rule("announced-list-starts-afresh") => Apart,
            _ if counts_on && rule("steps-go-on") => first.step().map_or(Likely, |_| Sure),
            (_, Link::Rival) if rule("rival-is-no-phase") => Apart,
            _ if disks_go_on == Some(true) && !self.is_inline && rule("disks-go-on") => Likely,
            (Tone::Digresses, _) if rule("digression-is-no-phase") => Apart,
            _ if is_alike && is_captioned && rule("caption-with-every-move") => Likely,
            (_, Link::Phase) if rule("phase-2") => Likely,
            (_, Link::FollowsOn) if is_said_again() && rule("then-the-whole-list") => Apart,
            (_, Link::FollowsOn) if is_alike && rule("and-then") => Likely,
            _ => Apart,
        }
    }

    /// Whether each disk that `moves` name starts where this list left it, if both name disks.
    fn disks_go_on(&self, moves: &[RawMove], comparer: &Comparer) -> Option<bool> {
        let mut seen = HashSet::default();
        let named = |it: &RawMove| Some((comparer.disk(it).filter(|_| it.has_source())?, it.from));
        let mut firsts: Vec<(u8, PegName)> = moves.iter().filter_map(named).collect();
        firsts.retain(|(disk, _)| *disk <= comparer.disks.count && seen.insert(*disk));
        // A plan may name the largest disk's move first, while the smaller disks still lie on it.
        let is_plan = |disk: u8, from: PegName| match &self.list.moves[..] {
            [only] => Some(disk) < comparer.disk(only) && (from == only.from || !only.has_source()),
            _ => false,
        };
        let goes_on = firsts.iter().all(|(disk, from)| {
            self.places.get(disk).is_none_or(|place| place == from)
                && !(is_plan(*disk, *from) && rule("plan-before-the-phases"))
        });
        (!firsts.is_empty() && !self.places.is_empty()).then_some(goes_on)
    }
}
