//! Moves and boards as a text writes them, before their names are bound to pegs and disks.

use std::num::NonZeroU32;

use foldhash::HashMap;

use super::lexicon;
use crate::piece::MAX_PEGS;

/// What a text calls a peg.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PegName {
    Number(u8),
    /// A letter, a word or a large number, by its index in [`Names`].
    Word(u8),
    /// In PDDL: the peg that holds this disk.
    Under(u8),
    /// The peg with this index, whatever the text calls the pegs.
    Index(u8),
    /// The source of a move that names only a disk and its target.
    Unsaid,
}

impl PegName {
    pub const COUNT: usize = 5 << 8;

    /// Different for each name, and below [`COUNT`](Self::COUNT).
    #[inline]
    pub fn index(self) -> usize {
        let (kind, number) = match self {
            Self::Number(number) => (0, number),
            Self::Word(number) => (1, number),
            Self::Under(number) => (2, number),
            Self::Index(number) => (3, number),
            Self::Unsaid => (4, 0),
        };
        kind << 8 | usize::from(number)
    }
}

/// What a text calls a disk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DiskName {
    /// The move names none.
    Top,
    /// A number in the text's own numbering.
    Number(u8),
    /// The disk with this number from 1, which the text names by its size or by a given name.
    Exact(u8),
    /// The move's [number](RawMove::number), unless the list shows that to be a step.
    StepOrDisk { has_colon: bool },
    /// The only other number that varies in a learnt template.
    Assumed(u8),
    /// A number that never varies in a learnt template, and may be part of its wording.
    Constant(u8),
    /// A letter, with nothing to say which disk it is.
    Letter,
    /// A size that fits several disks, or that disagrees with the number beside it.
    Vague,
}

/// The notation of a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// `Move disk 1 from A to C`
    Sentence,
    /// `A -> C`, `1 to 3`
    Arrow,
    /// `move 1 to 3` or `disk 1 to 3`, whose first value could be the disk or the source.
    Terse,
    /// `AC`, `[A C]`, `1 A C`
    Letters,
    /// So many numbers, and nothing else.
    Row(u8),
    /// Three numbers in brackets, whose pegs count from 0 by custom.
    Triple,
    /// JSON, YAML or a table. Moves whose other fields differ suspiciously have different numbers.
    Fields(u8),
    /// The learnt template with this number, in which a known word marks the source or the target.
    Learnt(u8),
    /// A learnt template in which none does, so the source is assumed to come first.
    Guessed(u8),
    /// PDDL, or a notation that the caller gave.
    Fixed,
}

impl Form {
    /// How many numbers a move has, if it has nothing else.
    pub fn row_width(self) -> Option<u8> {
        match self {
            Self::Row(width) => Some(width),
            Self::Triple => Some(3),
            _ => None,
        }
    }

    pub fn is_row(self) -> bool {
        self.row_width().is_some()
    }

    pub fn is_learnt(self) -> bool {
        matches!(self, Self::Learnt(_) | Self::Guessed(_))
    }

    pub fn has_words(self) -> bool {
        !self.is_bare() && self != Self::Arrow
    }

    /// Whether nothing but their order says which value is which.
    pub fn is_bare(self) -> bool {
        matches!(self, Self::Letters | Self::Row(_) | Self::Triple)
    }
}

/// One move in 16 bytes, since a file may hold hundreds of millions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RawMove {
    pub line: u32,
    number_plus_one: Option<NonZeroU32>,
    pub disk: DiskName,
    pub from: PegName,
    pub to: PegName,
    pub form: Form,
}

/// Equal for moves that are written alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub form: Form,
    /// Whether it has a number, a disk and a source.
    has: [bool; 3],
}

impl RawMove {
    pub fn new(disk: DiskName, from: PegName, to: PegName, form: Form) -> Self {
        Self { line: 0, number_plus_one: None, disk, from, to, form }
    }

    /// The number that stands beside the move: its step, or else one that may be its disk.
    pub fn number(&self) -> Option<u32> {
        self.number_plus_one.map(|number| number.get() - 1)
    }

    /// The number, if it is surely a step.
    pub fn step(&self) -> Option<u32> {
        self.number().filter(|_| !matches!(self.disk, DiskName::StepOrDisk { .. }))
    }

    pub fn numbered(self, number: Option<u32>) -> Self {
        Self { number_plus_one: number.and_then(|n| NonZeroU32::new(n.saturating_add(1))), ..self }
    }

    #[inline]
    pub fn at_line(&self, line: u32) -> Self {
        Self { line, ..*self }
    }

    /// `disk 1 to 3`, if its first number is taken for a peg.
    pub fn with_disk_as_source(&self) -> Option<Self> {
        let DiskName::Number(number @ ..=MAX_PEGS) = self.disk else { return None };
        let is_terse = self.form == Form::Terse && !self.has_source();
        is_terse.then_some(Self { disk: DiskName::Top, from: PegName::Number(number), ..*self })
    }

    pub fn has_source(&self) -> bool {
        self.from != PegName::Unsaid
    }

    #[inline]
    pub fn shape(&self) -> Shape {
        let has = [self.number_plus_one.is_some(), self.disk != DiskName::Top, self.has_source()];
        Shape { form: self.form, has }
    }
}

/// The disks of one peg, in the order of writing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stack {
    pub peg: Option<PegName>,
    pub disks: Vec<DiskName>,
}

/// A printed board, or some of its pegs.
pub type Board = Vec<Stack>;

/// A number in one byte. No disk has a number near the largest.
pub fn clamped(number: u32) -> u8 {
    u8::try_from(number).unwrap_or(u8::MAX)
}

/// The different words of one text, each as it was first written. Past 255 they all count as one.
#[derive(Clone, Debug, Default)]
pub struct Names {
    /// Each with the index of the peg that it means by custom, as `B` and `middle` mean 1.
    words: Vec<(String, Option<u8>)>,
    indexes: HashMap<String, u8>,
}

impl Names {
    pub fn index(&mut self, text: &str) -> u8 {
        let mut buffer = [0; lexicon::LONGEST_WORD];
        let key = lexicon::lowercase(text, &mut buffer);
        if let Some(index) = self.indexes.get(&*key) {
            return *index;
        }
        let index = clamped(self.words.len() as u32);
        if index < u8::MAX {
            self.words.push((text.to_owned(), lexicon::standard_peg(&key, 3)));
            self.indexes.insert(key.into_owned(), index);
        }
        index
    }

    /// The name that `text` is, which has the value `number` if it is one.
    pub fn peg(&mut self, text: &str, number: Option<u32>) -> PegName {
        match number.and_then(|number| u8::try_from(number).ok()) {
            Some(small @ ..=250) => PegName::Number(small),
            _ => PegName::Word(self.index(text)),
        }
    }

    pub fn text(&self, name: PegName) -> String {
        match name {
            PegName::Word(index) => self.word(index).map_or("…", |(text, _)| text).to_owned(),
            PegName::Number(number) | PegName::Under(number) | PegName::Index(number) => {
                number.to_string()
            }
            PegName::Unsaid => String::new(),
        }
    }

    fn word(&self, index: u8) -> Option<&(String, Option<u8>)> {
        self.words.get(usize::from(index))
    }

    /// Whether two names could be one peg, if numbers count from `base`.
    pub fn could_match(&self, one: PegName, other: PegName, base: u8) -> bool {
        let index = |name| match name {
            PegName::Word(index) => self.word(index)?.1,
            PegName::Number(number) => number.checked_sub(base),
            _ => None,
        };
        one == other
            || [one, other].contains(&PegName::Unsaid)
            || index(one).is_some_and(|peg| index(other) == Some(peg))
    }
}

/// The name of each peg of `moves` once, in the order of first use.
pub fn peg_names(moves: &[RawMove]) -> Vec<PegName> {
    distinct(moves.iter().flat_map(|raw| [raw.from, raw.to]))
}

pub fn distinct(names: impl Iterator<Item = PegName>) -> Vec<PegName> {
    let (mut seen, mut found) = ([false; PegName::COUNT], Vec::new());
    seen[PegName::Unsaid.index()] = true;
    names.for_each(|name| {
        if !seen[name.index()] {
            seen[name.index()] = true;
            found.push(name);
        }
    });
    found
}
