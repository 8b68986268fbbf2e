//! Binding: from the names in a list to the pegs and disks of a puzzle.

mod boards;
mod pegs;
mod plans;

use self::pegs::Naming;
use super::find::RawList;
use super::grammar::Key;
use super::{
    Cause, DiskNumbers, Disks, Entry, Form, Names, Note, PegBase, PegName, RawMove, Read,
    ReadError, ReadOptions, raw,
};
use crate::piece::MAX_DISKS;
use crate::puzzle::Puzzle;

/// How many moves are searched for a peg that shows where numbers start.
const BASE_WINDOW: usize = 4096;

/// A list in the puzzle's terms.
#[derive(Clone, Debug, Default)]
pub struct Bound {
    /// With an error, the moves before the trouble.
    pub(super) entries: Vec<Entry>,
    pub notes: Vec<Note>,
    pub error: Option<ReadError>,
    pub first_wrong_board: Option<u64>,
    /// The pegs' names are initials, which could stand for other words.
    pub has_guessed_names: bool,
}

impl From<ReadError> for Bound {
    fn from(error: ReadError) -> Self {
        Self { error: Some(error), ..Self::default() }
    }
}

/// Numbers start at 0 if a peg 0 comes first, and at 1 if the number of the last peg does.
pub fn shown_base(moves: &[RawMove], pegs: u8) -> Option<PegBase> {
    moves.iter().take(BASE_WINDOW).flat_map(|raw| [raw.from, raw.to]).find_map(|name| match name {
        PegName::Number(0) => Some(PegBase::Zero),
        _ => (name == PegName::Number(pegs)).then_some(PegBase::One),
    })
}

#[derive(Clone, Copy)]
pub struct Binder<'b> {
    pub names: &'b Names,
    pub disks: &'b Disks,
    pub key: &'b Key,
    pub puzzle: &'b Puzzle,
    pub options: &'b ReadOptions,
    /// Where another list of the same text starts its numbers, for one too short to show that.
    pub base_nearby: Option<PegBase>,
    /// Each name means what it does by custom, even where that puts a peg off the board.
    pub is_literal: bool,
}

impl Binder<'_> {
    pub fn bind(&self, mut list: RawList) -> Bound {
        let mut bound = Bound { notes: std::mem::take(&mut list.notes), ..Bound::default() };
        let flaw = list.flaw.take().map(|(after, error)| {
            list.moves.truncate(after);
            error
        });
        bound.error = self.bind_into(list, &mut bound).err().or(flaw);
        bound
    }

    fn bind_into(&self, list: RawList, bound: &mut Bound) -> Read<()> {
        let RawList { moves, boards, .. } = list;
        let known = self.options.learnt.iter().flat_map(|learnt| &learnt.pegs).copied();
        let used = raw::distinct(known.chain(raw::peg_names(&moves)));
        let base = self.base(&moves, &used, &mut bound.notes);
        let line = moves.first().map(|first| first.line);
        let naming = Naming::new(&used, base, self).map_err(|error| ReadError { line, ..error })?;
        bound.notes.extend(naming.note.clone());
        bound.has_guessed_names = naming.is_guess;

        if moves.is_empty() && boards.len() > 1 {
            let boards = boards::bind(&boards, &naming, self)?;
            return boards::moves_between(&boards, self.puzzle, bound);
        } else if let Some(RawMove { form: Form::Guessed(_), .. }) = moves.first() {
            bound.notes.push(Note::AssumedSourceFirst);
        }
        match used.iter().any(|name| matches!(name, PegName::Under(_))) {
            true => plans::bind(&moves, &naming, self, bound)?,
            false => self.bind_moves(moves, &naming, bound)?,
        }
        if line.is_some() && !boards.is_empty() && self.disks.numbering != DiskNumbers::Ignore {
            let boards = boards::bind(&boards, &naming, self);
            bound.notes.extend(boards.is_err().then_some(Note::BoardsNotCompared));
            let boards = boards.unwrap_or_default();
            bound.first_wrong_board = boards::first_wrong(&boards, &bound.entries, self.puzzle);
        }
        Ok(())
    }

    fn base(&self, moves: &[RawMove], used: &[PegName], notes: &mut Vec<Note>) -> PegBase {
        let shown = || shown_base(moves, self.puzzle.pegs()).filter(|_| !self.is_literal);
        let learnt = self.options.learnt.as_ref().and_then(|learnt| learnt.base);
        self.options.peg_base.or(learnt).or_else(shown).or(self.base_nearby).unwrap_or_else(|| {
            let is_triple = moves.first().is_some_and(|first| first.form == Form::Triple);
            let base = if is_triple { PegBase::Zero } else { PegBase::One };
            let has_numbers = used.iter().any(|name| matches!(name, PegName::Number(1..=8)));
            let matters = has_numbers && self.options.peg_names.is_empty();
            notes.extend(matters.then_some(Note::AssumedPegBase(base)));
            base
        })
    }

    fn bind_moves(&self, all: Vec<RawMove>, naming: &Naming, to: &mut Bound) -> Read<()> {
        // A move that names no source starts wherever its disk is. That judges nothing: the referee
        // refuses a covered disk, and one that the puzzle lacks is put under the largest.
        let start = |disk: u8| self.puzzle.start().peg_of(disk.min(self.puzzle.disks())).number();
        let needs_places = all.iter().any(|raw| !raw.has_source());
        let mut places: Vec<u8> = (1..=MAX_DISKS).take_while(|_| needs_places).map(start).collect();
        let index = |disk: u8| usize::from(disk.clamp(1, MAX_DISKS) - 1);
        let mut entry = |raw: RawMove| {
            let peg = |name| naming.peg(name).ok_or_else(|| Cause::UnknownPeg.at(raw.line));
            let (disk, to) = (self.disks.bind(&raw)?, peg(raw.to)?);
            let from = if raw.has_source() { peg(raw.from)? } else { places[index(disk)] };
            places.iter_mut().filter(|peg| **peg == from).take(1).for_each(|peg| *peg = to);
            Ok(Entry { line: raw.line, disk, from, to })
        };
        // Collecting in place lets the entries take over the moves' memory.
        let mut trouble = Ok(());
        let until_trouble = |raw| entry(raw).map_err(|error| trouble = Err(error)).ok();
        to.entries = all.into_iter().map_while(until_trouble).collect();
        trouble
    }
}
