//! From blocks to candidates: a list in phases becomes one, and each says how it ends.

use super::blocks::Block;
use super::choice::{Claim, Ending, Entrant};
use super::intro::{Intro, Tone};
use super::reply::Part;
use crate::notation::binding::{self, Binder, BoundList, Context, PartialList};
use crate::notation::list::WrittenList;
use crate::notation::move_list::{Entry, Replay};
use crate::notation::unreadable::Cause;
use crate::notation::written::Name;
use crate::puzzle::Puzzle;

/// A block that gets this far from the start is a fresh attempt.
const FRESH_START: usize = 3;

/// A list that is whole.
pub(super) struct Candidate {
    pub list: BoundList,
    pub lines: (u32, u32),
    pub part: Part,
    pub entrant: Entrant,
    /// The moves that it seems to speak of, if none can be read.
    gists: Vec<Entry>,
}

impl Candidate {
    pub fn entries(&self) -> &[Entry] {
        if self.gists.is_empty() { &self.list.moves.entries } else { &self.gists }
    }
}

/// Binds the blocks of one part of a reply, and joins those that are phases of one list.
pub(super) fn from_blocks(blocks: Vec<Block>, part: Part, binder: &Binder) -> Vec<Candidate> {
    let shown = |block: &Block| binding::shown_base(&block.list.moves, binder.puzzle.pegs());
    let mut names =
        binding::distinct(blocks.iter().flat_map(|block| binding::peg_names(&block.list.moves)));
    names.retain(|name| matches!(name, Name::Word(_)));
    let names = if names.len() <= binder.puzzle.pegs().into() { names } else { Vec::new() };
    let mut context = Context { base: blocks.iter().find_map(shown), names };

    let mut lists: Vec<Phases> = Vec::new();
    for block in blocks {
        context.base = shown(&block).or(context.base);
        let next = Phases::new(block, part, binder, &context);
        // A move that prose only speaks of may stand between two phases.
        let is_last = |at: usize| at + 1 == lists.len();
        let mut recent = (0..lists.len()).rev().take(4);
        let last =
            recent.find(|at| is_last(*at) && next.touches || lists[*at].claim != Claim::Mention);
        match last.filter(|at| {
            lists[*at].goes_on_with(&next, is_last(*at) && next.touches, binder.puzzle)
        }) {
            Some(at) => {
                lists.truncate(at + 1);
                lists[at].append(next, binder);
            }
            None => lists.push(next),
        }
    }
    lists.into_iter().map(|list| list.finish(part, binder)).collect()
}

/// One block, or several that have been joined.
struct Phases {
    list: PartialList,
    lines: (u32, u32),
    claim: Claim,
    intro: Intro,
    touches: bool,
    /// Its first line is no move.
    is_suspect: bool,
    gists: Vec<Entry>,
    replay: Replay,
    solves: bool,
}

impl Phases {
    fn new(block: Block, part: Part, binder: &Binder, context: &Context) -> Self {
        let claim = claim(&block, part);
        let Block { list, lines, intro, touches, suspects, gists, .. } = block;
        let gists = match suspects > 0 && gists.len() == suspects {
            true => {
                binder
                    .bind_part(WrittenList { moves: gists, ..WrittenList::default() }, context)
                    .moves
                    .entries
            }
            false => Vec::new(),
        };
        let list = binder.bind_part(list, context);
        let replay = Replay::of(binder.puzzle, list.moves.attempts());
        let solves = list.error.is_none() && replay.solves(binder.puzzle, binder.options.to_any);
        Self { list, lines, claim, intro, touches, is_suspect: suspects > 0, gists, replay, solves }
    }

    fn finish(self, part: Part, binder: &Binder) -> Candidate {
        let list = self.list.settle(binder.puzzle, binder.options.to_any);
        let ending = match (&list.error, self.replay.refusal, self.solves) {
            (Some(_), ..) => Ending::Unreadable,
            (_, Some(_), _) => Ending::Illegal,
            (_, _, true) => Ending::Solved,
            _ => Ending::Unfinished,
        };
        Candidate {
            list,
            lines: self.lines,
            part,
            entrant: Entrant { claim: self.claim, ending },
            gists: self.gists,
        }
    }

    /// How `next` plays from where this list stops.
    fn followed_by(&self, next: &Self, puzzle: &Puzzle) -> Replay {
        Replay::of(&puzzle.resumed_at(self.replay.state), next.list.moves.attempts())
    }

    /// Whether `next` is more of this list.
    fn goes_on_with(&self, next: &Self, touches: bool, puzzle: &Puzzle) -> bool {
        let Intro { tone, is_later_phase, .. } = next.intro;
        if next.solves || tone == Tone::Announces {
            return false;
        }
        // A line that may be a lost move, right beside a list, is part of it.
        if self.is_suspect || next.is_suspect {
            let is_known = |gist: &Entry| {
                self.list.moves.entries.iter().take(4096).any(|entry| is_same(entry, gist))
            };
            let is_remark =
                self.solves && !next.gists.is_empty() && next.gists.iter().take(16).all(is_known);
            return touches && !is_remark;
        }
        if tone == Tone::Digresses && !is_later_phase {
            return false;
        }
        let (alone, count) = (next.replay.accepted, next.list.moves.entries.len());
        let is_under_way =
            self.list.error.is_none() && self.replay.refusal.is_none() && !self.solves;
        let onward = if is_under_way { self.followed_by(next, puzzle).accepted } else { 0 };
        // What follows a gap or a bad line, and cannot start a game, is the rest of the same list.
        let is_rest = !self.solves && (is_later_phase || self.list.error.is_some() && alone == 0);
        onward > 0 && (onward == count || onward > alone) || is_rest && alone < FRESH_START
    }

    fn append(&mut self, next: Self, binder: &Binder) {
        self.lines.1 = next.lines.1;
        if matches!(self.claim, Claim::Doubtful | Claim::Mention) {
            let is_doubtful =
                self.intro.tone == Tone::Digresses || self.is_suspect && next.is_suspect;
            self.claim = if is_doubtful { Claim::Doubtful } else { Claim::Plain };
        }
        if self.list.error.is_some() {
            return;
        }
        if self.replay.refusal.is_none() {
            let onward = self.followed_by(&next, binder.puzzle);
            self.replay = Replay { accepted: self.replay.accepted + onward.accepted, ..onward };
        }
        self.list.append(next.list);
        self.solves =
            self.list.error.is_none() && self.replay.solves(binder.puzzle, binder.options.to_any);
    }
}

fn claim(block: &Block, part: Part) -> Claim {
    let list = &block.list;
    let length = list.moves.len().max(block.suspects).max(list.boards.len().saturating_sub(1));
    let is_whole = block.suspects == 0 && list.flaw.is_none();
    let is_cut = list.flaw.as_ref().is_some_and(|flaw| flaw.cause == Cause::CutOff) || list.is_open;
    match (part, block.intro.tone) {
        (Part::Answer { .. }, _) => Claim::Tagged,
        (_, Tone::Announces) => Claim::Announced,
        (_, Tone::Digresses) if length <= 1 || block.is_inline && !is_whole => Claim::Mention,
        (_, Tone::Digresses) => Claim::Doubtful,
        _ if length <= 1
            && (block.is_inline || block.suspects > 0 || list.boards.len() == 2)
            && !is_cut =>
        {
            Claim::Mention
        }
        _ if length <= 1 || block.suspects > 0 || block.is_inline && !is_whole => Claim::Doubtful,
        _ => Claim::Plain,
    }
}

/// The same pegs, and the same disk where both name one.
pub(super) fn is_same(one: &Entry, other: &Entry) -> bool {
    (one.from, one.to) == (other.from, other.to)
        && (one.disk == other.disk || one.disk == 0 || other.disk == 0)
}
