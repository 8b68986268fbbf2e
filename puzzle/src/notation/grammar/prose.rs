//! Lines that hold no move: what kind of line each is, and what it is about.

use super::line::{Line, Tokens};
use super::near_miss::is_part_of_a_move;
use super::productions::parse;
use super::{Grammar, picture, values};
use crate::notation::lexicon::Kind::*;
use crate::notation::{Other, Prose, Statement, Token, Topic, count, fingerprint, has, says};
use crate::piece::MAX_PEGS;
use crate::samples::rule;

/// A longer line that mentions an omission is prose about one.
const LONGEST_OMISSION: usize = 16;
pub const TASK_WORDS: [&str; 5] = ["goal", "target", "initial", "start", "starting"];

impl Grammar<'_> {
    /// What a line says that no grammar of moves accounts for.
    pub fn without_moves(&mut self, tokens: Tokens) -> Statement {
        if is_omission(tokens) {
            Other::Omission.into()
        } else if picture::is_drawing(tokens) {
            Other::Picture.into()
        } else if tokens.iter().all(|token| token.is_sign() && token.kind != Open('[')) {
            Statement::Blank
        } else if let Ok(Some(step)) = parse::lone_label(&Line(tokens), &self.disks) {
            Statement::Label(step)
        } else if picture::is_call(tokens) {
            Other::Call.into()
        } else {
            self.near_miss(tokens).unwrap_or_else(|| Other::Prose(self.describe(tokens))).into()
        }
    }

    fn describe(&self, tokens: Tokens) -> Prose {
        let has = |kinds: &[_]| has(tokens, kinds);
        let numbers = whole_numbers(tokens);
        let values = numbers.len() + count(tokens, |token| token.kind == Letter);
        let is_number = |it: &Token| it.number().is_some() || it.text == "," && tokens.len() > 2;
        let is_opening = tokens.len() <= 6 && values < 2 && has(&[Move, Disk]) && !has(&[Figure]);
        // `Moves for 3 disks` counts only the disks.
        let is_total = has(&[Total, Moves, IsStep]) && numbers.len() > has(&[Several]).into();
        let topic = match numbers[..] {
            [number] if tokens.iter().all(is_number) => Topic::Number(number),
            _ if has(&[Denial]) && has(&[Move]) => Topic::Undoing,
            _ if has(&[Denial]) => Topic::Denial,
            [first, .., last] | [first @ last] if is_total => Topic::Total([first, last]),
            _ if says(tokens, &TASK_WORDS) => Topic::Task,
            _ if is_title(tokens) => Topic::Puzzle,
            _ if let Some(width) = row_width(tokens, &numbers) => Topic::BrokenRow(width),
            _ if is_opening && tokens.iter().all(is_part_of_a_move) => Topic::Opening,
            _ => Topic::Other,
        };
        let words = tokens.iter().filter(|token| token.is_word()).map(|token| token.text);
        let item = has(&[Move]).then(|| parse::label(&Line(tokens), &self.disks).ok()).flatten();
        Prose { topic, wording: fingerprint(words), values, item }
    }
}

/// Whether a line stands for moves that were left out.
pub fn is_omission(tokens: Tokens) -> bool {
    let first = tokens.iter().find(|it| it.kind == Ellipsis || !it.is_sign() && it.kind != Then);
    let says_so = || {
        let waits_for_key = says(tokens, &["key", "press"]) && rule("press-any-key");
        let goes_on = says(tokens, &["rest", "remaining", "more", "continue", "continues"]);
        has(tokens, &[Omission])
            || tokens.array_windows().any(|[one, next]| one.reads("so") && next.reads("on"))
            || has(tokens, &[Ellipsis]) && goes_on && !waits_for_key
    };
    first.is_some_and(|first| first.kind == Ellipsis)
        || tokens.len() <= LONGEST_OMISSION && says_so() && rule("and-so-on")
}

/// Whether a line speaks of the puzzle as a whole, or of several disks.
pub fn is_title(tokens: Tokens) -> bool {
    tokens.iter().enumerate().any(|(index, token)| {
        let (before, last) = (&tokens[..index], tokens[..index].last());
        match token.kind {
            Several | Title | Total => true,
            Moves => !has(before, &[Disk]),
            // `Move the tower from A to C`
            Peg => {
                tokens.get(index + 1).is_some_and(|next| next.is(&[From, Move]))
                    && !last.is_some_and(|last| values::is_value(last) || last.kind == IsName)
            }
            // `2个盘子`
            IsQuantity => {
                last.is_some_and(|it| !it.is(&[Number(1), Spelled(1)])) && !has(before, &[Ordinal])
            }
            _ => index == 0 && token.reads("goal"),
        }
    })
}

/// The numbers of a line, where `1,023` is one.
pub fn whole_numbers(tokens: Tokens) -> Vec<u32> {
    let mut numbers: Vec<u32> = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        let Some(number) = token.number() else { continue };
        let goes_on = matches!(tokens[..index], [.., last, comma] if last.number().is_some() && comma.text == ",");
        let thousands =
            numbers.pop_if(|_| goes_on && token.text.len() == 3 && !token.follows_space);
        numbers.push(thousands.unwrap_or(0).saturating_mul(1000).saturating_add(number));
    }
    numbers
}

/// How many values a line has, if it is a row with a word too many or a number missing.
fn row_width(tokens: Tokens, numbers: &[u32]) -> Option<u8> {
    let cells = 1 + count(tokens, |token| matches!(token.kind, Separator(_)));
    let width = cells.max(numbers.len() + count(tokens, |token| token.kind == Missing));
    let could_be_pegs = numbers.iter().rev().take(2).max().is_some_and(|it| *it <= MAX_PEGS.into());
    let is_row = could_be_pegs && count(tokens, Token::is_word) <= 3 && !says(tokens, &["="]);
    (is_row && (2..=4).contains(&width)).then_some(width as u8)
}
