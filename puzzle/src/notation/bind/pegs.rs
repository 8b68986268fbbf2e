//! Which peg each name of a list means.

use super::Binder;
use crate::notation::lexicon::{self, Role};
use crate::notation::{Cause, Note, PegBase, PegName, Read, plain_names};
use crate::piece::{MAX_PEGS, Peg};
use crate::puzzle::Puzzle;
use crate::samples::rule;
use crate::text::excerpt;

const MOST_LISTED: usize = 10;

/// The index of each name's peg, in the order of the names.
type Indexes = Option<Vec<u8>>;

#[derive(Clone, Debug)]
pub struct Naming {
    /// The names that are not plain numbers, each with its peg's index.
    named: Vec<(PegName, u8)>,
    base: PegBase,
    /// The names are not the usual ones, so the reader settled which is which.
    pub note: Option<Note>,
    /// The names are initials, which could stand for other words.
    pub is_guess: bool,
}

impl Naming {
    /// `used` has each name once, in the order of first use.
    pub fn new(used: &[PegName], base: PegBase, binder: &Binder) -> Read<Self> {
        let Binder { puzzle, options, .. } = *binder;
        let (mut all, pegs) = (used.to_vec(), usize::from(puzzle.pegs()));
        all.retain(|name| matches!(name, PegName::Number(_) | PegName::Word(_)));
        let words: Vec<_> =
            all.iter().copied().filter(|it| matches!(it, PegName::Word(_))).collect();
        let texts = |names: &[PegName]| -> Vec<String> {
            names.iter().map(|name| binder.names.text(*name).to_lowercase()).collect()
        };
        let listed = || {
            let texts = all.iter().take(MOST_LISTED).map(|name| excerpt(&binder.names.text(*name)));
            texts.collect::<Vec<_>>().join(", ")
        };
        let plain = |names: &[PegName], indexes: Vec<u8>| {
            let named = names.iter().copied().zip(indexes).collect();
            Self { named, base, note: None, is_guess: false }
        };
        let noted = |indexes: Vec<u8>, is_guess: bool| {
            let letters: Vec<String> =
                indexes.iter().map(|it| char::from(b'A' + it).into()).collect();
            let note = Some(Note::AssumedPegs(listed(), letters.join(", ")));
            Self { note, is_guess, ..plain(&all, indexes) }
        };
        let unknown = |before: &str, after: &str| {
            Cause::UnknownPegNames.because(format!("{before} {}, {after}", listed()))
        };
        if !options.peg_names.is_empty() {
            let indexes = given(&texts(&all), &plain_names(&options.peg_names));
            let error =
                || unknown("the text calls its pegs", "which are not the names that were given");
            return Ok(plain(&all, indexes.ok_or_else(error)?));
        }
        let texts = without_shared_prefix(texts(&words));
        let usual = each(&texts, |text| lexicon::standard_peg(text, puzzle.pegs()));
        let usual = usual.map(|indexes| plain(&words, indexes));
        let is_on_board = |name: &PegName| usual.iter().any(|it| it.is_on_board(*name, puzzle));
        if !binder.is_literal && !all.iter().all(is_on_board) {
            if words == all
                && let Some((indexes, is_guess)) = by_meaning(&texts, puzzle)
            {
                let source = texts.iter().position(|text| lexicon::has_role(text, Role::Source));
                let key = source.map(|at| indexes[at]).zip(binder.key.source_letter);
                if key.is_some_and(|(own, said)| own != said) && rule("key-to-another-start") {
                    return Err(Cause::Ambiguous.because("the text's source is not the start"));
                }
                return Ok(noted(indexes, is_guess));
            }
            // A list that starts on the board and has too few names has left it by mistake.
            let is_own_set = options.to_any && (all.len() == pegs || !is_on_board(&all[0]));
            if is_own_set && let Some(indexes) = by_first_use(all.len(), puzzle) {
                return Ok(noted(indexes, false));
            }
        }
        // A full set of letters with no A is the program's own. Otherwise a peg is off the board.
        let is_far_off = |name: &PegName| matches!(name, PegName::Number(it) if *it > MAX_PEGS);
        let has_no_a = texts.len() == pegs && texts.iter().all(|text| text != "a");
        let are_own = has_no_a && rule("letters-with-no-a")
            || all.len() <= pegs && all.iter().all(is_far_off) && rule("pegs-20-21-22");
        let is_usual = binder.is_literal || all.iter().all(is_on_board) || !are_own;
        let error = || unknown("the pegs are called", "and there is no telling which is the goal");
        usual.filter(|_| is_usual).ok_or_else(error)
    }

    /// The peg's number from 1, which need not be on the board.
    pub fn peg(&self, name: PegName) -> Option<u8> {
        match (self.named.iter().find(|(own, _)| *own == name), name) {
            (Some((_, index)), _) => Some(index + 1),
            (_, PegName::Number(number)) => Some(number + u8::from(self.base == PegBase::Zero)),
            (_, PegName::Index(index)) => Some(index + 1),
            _ => None,
        }
    }

    pub fn is_on_board(&self, name: PegName, puzzle: &Puzzle) -> bool {
        self.peg(name).is_some_and(|peg| (1..=puzzle.pegs()).contains(&peg))
    }
}

fn each(texts: &[String], index: impl Fn(&str) -> Option<u8>) -> Indexes {
    texts.iter().map(|text| index(text)).collect()
}

/// A text may use only the last word of a given name, as `B` for `Torre B`.
fn given(texts: &[String], names: &[String]) -> Indexes {
    each(texts, |text| {
        let last_word = names.iter().position(|name| name.rsplit([' ', '_']).next() == Some(text));
        let last_word = last_word.filter(|_| rule("last-word-of-a-given-name"));
        let index = names.iter().position(|name| name == text).or(last_word)?;
        u8::try_from(index).ok().filter(|index| *index < MAX_PEGS)
    })
}

/// `pega`, `pegb` and `pegc` as `a`, `b` and `c`.
fn without_shared_prefix(mut texts: Vec<String>) -> Vec<String> {
    let length = |text: &str| text.floor_char_boundary(text.len().saturating_sub(1));
    let is_shared =
        |text: &String| length(text) > 2 && text[..length(text)] == texts[0][..length(&texts[0])];
    if texts.len() > 1 && texts.iter().all(is_shared) && rule("letter-glued-to-its-noun") {
        texts.iter_mut().for_each(|text| *text = text.split_off(length(text)));
    }
    texts
}

/// Sides, ordinals, roles or a run of letters, and whether they are only initials.
fn by_meaning(texts: &[String], puzzle: &Puzzle) -> Option<(Vec<u8>, bool)> {
    let on_three = |peg: fn(&str) -> Option<u8>| each(texts, peg).filter(|_| puzzle.pegs() == 3);
    let has = |name: &str| texts.iter().any(|text| text == name);
    let words = on_three(lexicon::side)
        .filter(|_| has("l") || has("r"))
        .or_else(|| on_three(lexicon::ordinal_peg).filter(|_| texts.len() > 1))
        .or_else(|| by_role(texts, puzzle, &lexicon::has_role));
    // Beside `S`, an `I` is the intermediate peg and not the initial one.
    let is_initial = |text: &str, role| {
        lexicon::is_role_initial(text, role)
            && !(role == Role::Source && text == "i" && has("s") && rule("s-i-d"))
    };
    let initials = by_role(texts, puzzle, &is_initial).filter(|_| texts.len() == 3 || has("s"));
    match (words, run_of_letters(texts, puzzle.pegs()), initials) {
        (Some(indexes), ..) | (None, Some(indexes), None) => Some((indexes, false)),
        (None, None, Some(indexes)) => Some((indexes, true)),
        (None, run, initials) => (run == initials).then_some((run?, false)),
    }
}

/// Letters that span as many as there are pegs, such as X, Y and Z.
fn run_of_letters(texts: &[String], pegs: u8) -> Indexes {
    let codes = texts.iter().map(|text| text.parse::<char>().ok().map(u32::from));
    let codes: Vec<u32> = codes.collect::<Option<_>>()?;
    let (first, last) = (*codes.iter().min()?, *codes.iter().max()?);
    let is_xyz = pegs == 3 && first >= 'x'.into() && last <= 'z'.into() && rule("two-of-x-y-z");
    let is_run =
        last - first + 1 == u32::from(pegs) && first >= (b'a' + pegs).into() && texts.len() >= 3;
    let first = if is_xyz { 'x'.into() } else { first };
    (is_xyz || is_run).then(|| codes.iter().map(|code| (code - first) as u8).collect())
}

/// The pegs, if there is just one way to give each name a role of its own.
fn by_role(texts: &[String], puzzle: &Puzzle, fits: &dyn Fn(&str, Role) -> bool) -> Indexes {
    let (start, goal) = (puzzle.start().tower_peg()?, puzzle.goal().tower_peg()?);
    let choices = || (0..texts.len().min(MAX_PEGS.into())).map(Some).chain([None]);
    let pairs = choices().flat_map(|source| choices().map(move |target| (source, target)));
    let mut ways = pairs.filter_map(|(source, target)| {
        let mut spares = Peg::all(puzzle.pegs()).filter(|peg| *peg != start && *peg != goal);
        let peg = |(index, text): (usize, &String)| match Some(index) {
            at if at == source => (fits(text, Role::Source) && at != target).then_some(start),
            at if at == target => fits(text, Role::Goal).then_some(goal),
            _ => spares.next().filter(|_| fits(text, Role::Spare)),
        };
        texts.iter().enumerate().map(peg).map(|peg| Some(peg?.index() as u8)).collect::<Indexes>()
    });
    ways.next().filter(|_| ways.next().is_none() && start != goal && !texts.is_empty())
}

/// Where any goal will do, the first name is the start, and the others may be any pegs.
fn by_first_use(count: usize, puzzle: &Puzzle) -> Indexes {
    let start = puzzle.start().tower_peg().filter(|_| count <= puzzle.pegs().into())?;
    let others = Peg::all(puzzle.pegs()).rev().filter(|peg| *peg != start);
    Some([start].into_iter().chain(others).take(count).map(|peg| peg.index() as u8).collect())
}
