//! Text into lines of tokens.

use std::ops::Range;

use super::vocabulary::{Key, LONGEST_WORD, Token, beyond_ascii, english};

/// A bracket list on one endless line is handed over in pieces of about this many tokens.
const PIECE_TOKENS: usize = 4096;
const MAX_TOKENS: usize = 1 << 24;
/// How far ahead the end of a bracket or a tag is looked for, which keeps the time linear.
const LOOKAHEAD: usize = 200;

/// What a spreadsheet writes after `#` in a faulty cell. As a comment it would hide the row.
const CELL_ERRORS: [&str; 7] = ["N/A", "REF!", "VALUE!", "DIV/0!", "NAME?", "NUM!", "NULL!"];

/// Consecutive lines of a text.
#[derive(Clone, Debug)]
pub(super) struct Passage {
    pub bytes: Range<usize>,
    pub first_line: u32,
}

impl Passage {
    pub fn whole(text: &str) -> Self {
        Self { bytes: 0..text.len(), first_line: 1 }
    }
}

/// A line of text; or several that hold one bracketed move; or a piece of a very long one.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Line<'a> {
    /// From 1.
    pub number: u32,
    pub offset: usize,
    pub text: &'a str,
    pub has_brackets: bool,
    pub has_ellipsis: bool,
    pub too_long: bool,
}

impl Line<'_> {
    /// Whether this opens or closes a Markdown code block, and holds nothing else.
    pub fn is_fence(&self) -> bool {
        let text = self.text.trim();
        let info = text.strip_prefix("```").or(text.strip_prefix("~~~"));
        info.is_some_and(|info| {
            info.trim().bytes().all(|b| b.is_ascii_lowercase() || b"`~+".contains(&b))
        })
    }
}

pub(super) struct Scanner<'a> {
    text: &'a str,
    at: usize,
    number: u32,
    /// The tokens of the latest line.
    pub tokens: Vec<Token>,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str, passage: &Passage) -> Self {
        let Passage { ref bytes, first_line } = *passage;
        Self { text: &text[..bytes.end], at: bytes.start, number: first_line, tokens: Vec::new() }
    }

    pub fn next_line(&mut self) -> Option<Line<'a>> {
        let bytes = self.text.as_bytes();
        bytes.get(self.at)?;
        self.tokens.clear();
        let mut line = Line { number: self.number, offset: self.at, ..Line::default() };
        // Where the latest bracket opened, until it closes, and whether it runs over a line end.
        let (mut open, mut joined) = (None, false);

        while let Some(&byte) = bytes.get(self.at) {
            if byte == b' ' {
                self.at += 1;
            } else if byte == b'\n' || byte == b'\r' {
                self.at += if bytes[self.at..].starts_with(b"\r\n") { 2 } else { 1 };
                self.number += 1;
                joined = joined || open.is_some_and(|open| self.is_one_move(open));
                if !joined {
                    break;
                }
            } else if self.tokens.len() >= MAX_TOKENS {
                line.too_long = true;
                self.skip_to_line_end();
            } else if let Some(token) = self.token(byte) {
                self.tokens.push(token);
                match token {
                    Token::Ellipsis => line.has_ellipsis = true,
                    Token::Open(_) => (open, line.has_brackets) = (Some(self.at - 1), true),
                    Token::Close(_) if joined || self.is_piece_end() => break,
                    Token::Close(_) => open = None,
                    _ => {}
                }
            }
        }
        line.text = &self.text[line.offset..self.at];
        Some(line)
    }

    /// The next line of the text, if it is short, with its line end.
    #[inline]
    pub fn peek(&self) -> Option<&'a str> {
        let length = self.rest().iter().take(LOOKAHEAD).position(|byte| *byte == b'\n')?;
        self.text.get(self.at..=self.at + length)
    }

    /// Passes over what [`peek`](Self::peek) gave.
    #[inline]
    pub fn skip(&mut self, text: &'a str) -> Line<'a> {
        let line = Line { number: self.number, offset: self.at, text, ..Line::default() };
        (self.at, self.number) = (self.at + text.len(), self.number + 1);
        line
    }

    fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.at..]
    }

    fn skip_to_line_end(&mut self) {
        self.at += self.rest().iter().take_while(|b| !b"\r\n".contains(b)).count();
    }

    /// Whether the bracket at `open` closes soon, around one move: as in pretty-printed JSON.
    fn is_one_move(&self, open: usize) -> bool {
        let (kind, inside) = (self.text.as_bytes()[open], &self.text.as_bytes()[open + 1..]);
        let Some(end) = inside.iter().take(LOOKAHEAD).position(|b| b"[]{}()>".contains(b)) else {
            return false;
        };
        let words =
            || inside[..end].split(|b| !b.is_ascii_alphanumeric()).filter(|w| !w.is_empty());
        let is_pair = |word: &[u8]| word.len() == 2 && word[0].is_ascii_alphabetic();
        match (kind, inside[end]) {
            (b'{', b'}') => true,
            (b'[', b']') => words().count() <= 3 && !words().any(is_pair),
            _ => false,
        }
    }

    fn is_piece_end(&self) -> bool {
        let next = || self.rest().iter().take(LOOKAHEAD).find(|b| !b" ,;".contains(b));
        self.tokens.len() >= PIECE_TOKENS && next().is_some_and(|b| b"[({".contains(b))
    }

    /// Takes the word, number or sign that starts with `byte`. Most signs mean nothing.
    #[inline]
    fn token(&mut self, byte: u8) -> Option<Token> {
        match byte {
            b'a'..=b'z' | b'A'..=b'Z' => Some(self.word()),
            b'0'..=b'9' => Some(self.number()),
            0x80.. => self.wide(),
            _ => self.sign(byte),
        }
    }

    /// A word ends where its case turns upward, so that `fromPeg` and `PegA` are two.
    #[inline]
    fn word(&mut self) -> Token {
        let rest = self.rest();
        let capitals = rest.iter().take_while(|b| b.is_ascii_uppercase()).count();
        let length =
            capitals + rest[capitals..].iter().take_while(|b| b.is_ascii_lowercase()).count();
        self.at += length;
        if self.rest().first().is_some_and(|byte| !byte.is_ascii()) && self.skip_accented_word() {
            return Token::Word;
        }
        if length == 1 {
            return Token::Letter((rest[0] | 0x20) - b'a' + 1);
        }
        if length > LONGEST_WORD {
            return Token::Word;
        }
        // One copy of a fixed size is much faster than a copy of the word's own length.
        match rest.first_chunk::<16>() {
            Some(chunk) => english(&chunk.map(|byte| byte | 0x20)[..length]),
            None => english(&rest[..length].to_ascii_lowercase()),
        }
    }

    /// Goes to the end of a word that has an accent here, lest `Dé` leave a peg `D` behind.
    fn skip_accented_word(&mut self) -> bool {
        let is_accented = |c: char| ('À'..='ԯ').contains(&c) && !"×÷".contains(c);
        let rest = &self.text[self.at..];
        let has_accent = rest.starts_with(is_accented);
        if has_accent {
            self.at += rest
                .find(|c: char| !c.is_ascii_alphabetic() && !is_accented(c))
                .unwrap_or(rest.len());
        }
        has_accent
    }

    #[inline]
    fn number(&mut self) -> Token {
        let start = self.at;
        let mut value = self.digits(0);
        let leading = self.at - start;
        let run = |bytes: &[u8]| bytes.iter().take_while(|b| b.is_ascii_digit()).count();
        let mut token = None;
        while let [sign @ (b',' | b'.' | b'/' | b':' | b'-'), after @ ..] = self.rest() {
            let following = run(after);
            match (sign, following) {
                (_, 0) => break,
                // Thousands, as in 1,023.
                (b',', 3) if leading <= 3 && value > 0 => {}
                (b',', _) => break,
                // A whole number from a spreadsheet, as in 2.0, but not a step and a peg: 1.0->2.
                (b'.', 1)
                    if matches!(after, [b'0', b' ', _, b'.', ..])
                        || after[0] == b'0'
                            && !matches!(
                                after,
                                [_, b'-' | b'>', ..] | [_, b' ', b'-' | b'0'..=b'9', ..]
                            ) =>
                {
                    self.at += 2;
                    break;
                }
                (b':' | b'-', 1) if token.is_none() => break,
                // A date, a time, a fraction or a version.
                _ => token = Some(Token::Word),
            }
            self.at += 1;
            value = self.digits(value);
        }
        token.unwrap_or(Token::Number(value))
    }

    #[inline]
    fn digits(&mut self, mut value: u32) -> u32 {
        while let [digit @ b'0'..=b'9', ..] = self.rest() {
            value = value.saturating_mul(10).saturating_add(u32::from(digit - b'0'));
            self.at += 1;
        }
        value
    }

    fn wide(&mut self) -> Option<Token> {
        if self.skip_accented_word() {
            return Some(Token::Word);
        }
        let rest = &self.text[self.at..];
        if let Some((token, length)) = beyond_ascii(rest) {
            self.at += length;
            return Some(token);
        }
        let first = rest.chars().next()?;
        self.at += first.len_utf8();
        if first == '’' {
            return self.apostrophe(self.at - first.len_utf8());
        }
        // These scripts have no spaces to count words by, so a run is one word.
        (first.is_alphanumeric() && self.tokens.last() != Some(&Token::Word)).then_some(Token::Word)
    }

    /// Within a word, an apostrophe must not leave a lone letter behind: `I'd`, `can't`.
    fn apostrophe(&mut self, at: usize) -> Option<Token> {
        let in_word = self.text.as_bytes()[..at].last().is_some_and(u8::is_ascii_alphabetic);
        if !in_word || !self.rest().first().is_some_and(u8::is_ascii_lowercase) {
            return None;
        }
        (self.word() == Token::Letter(b't' - b'a' + 1)).then_some(Token::Key(Key::Doubt))
    }

    fn sign(&mut self, byte: u8) -> Option<Token> {
        let start = self.at;
        self.at += 1;
        let rest = self.rest();
        let before = self.text.as_bytes()[..start].last();
        let (skip, token) = match (byte, rest) {
            (b'[' | b'(' | b'{', _) => (0, Some(Token::Open(byte))),
            (b']' | b')' | b'}', _) => (0, Some(Token::Close(byte))),
            (b',' | b';' | b'|' | b'\t', _) => (0, Some(Token::Delimiter(byte))),
            (b'=', [b'=' | b'>', ..]) => (0, None),
            (b':' | b'=' | b'?', _) => (0, Some(Token::Colon)),
            (b'"', _) => (0, Some(Token::Quote)),
            (b'\'', _) => (0, self.apostrophe(start)),
            (b'.', [b'.', ..] | [b' ', b'.', ..]) => {
                (rest.iter().take_while(|b| b". ".contains(b)).count(), Some(Token::Ellipsis))
            }
            (b'.', _) => (0, Some(Token::Stop)),
            (b'>', _) => (0, Some(Token::Arrow)),
            // An arrow that points back, and a negative number.
            (b'<', [b'-' | b'=', ..]) => (0, Some(Token::Key(Key::Doubt))),
            (b'-', [b'0'..=b'9', ..]) if before.is_none_or(|b| b" \t\r\n,;|[(:".contains(b)) => {
                (0, Some(Token::Key(Key::Doubt)))
            }
            // Struck out, and a number on an arrow.
            (b'~', [b'~', ..]) | (b'-', [b'-', b'0'..=b'9', b'-' | b'0'..=b'9', ..]) => {
                (0, Some(Token::Key(Key::Doubt)))
            }
            // As in 2^n - 1.
            (b'^', _) => (0, Some(Token::Key(Key::Total))),
            (b'<', _) => (tag_length(rest), None),
            (b'#', [b'0'..=b'9', ..]) => (0, None),
            (b'#', _)
                if let Some(error) =
                    CELL_ERRORS.iter().find(|e| rest.starts_with(e.as_bytes())) =>
            {
                (error.len(), Some(Token::Word))
            }
            // The heading of a table's first column.
            (b'#', [b',' | b';' | b'|' | b'\t', ..] | [b' ', ..])
                if is_column_heading(rest, before) =>
            {
                (0, Some(Token::Key(Key::Step)))
            }
            (b'#', _) | (b'/', [b'/', ..]) => {
                self.skip_to_line_end();
                (0, None)
            }
            // A terminal's colour code.
            (0x1b, [b'[', code @ ..]) => {
                let digits = code.iter().take_while(|b| b.is_ascii_digit() || **b == b';').count();
                (1 + digits + usize::from(code.get(digits) == Some(&b'm')), None)
            }
            (0..0x20, _) => (0, Some(Token::Word)),
            _ => (0, None),
        };
        self.at += skip;
        token
    }
}

fn is_column_heading(after_hash: &[u8], before: Option<&u8>) -> bool {
    match after_hash.iter().take(LOOKAHEAD).position(|b| *b != b' ').map(|at| (at, after_hash[at]))
    {
        Some((0, b',' | b';')) => true,
        Some((_, b'|')) => before.is_some_and(|b| b"| ".contains(b)),
        _ => false,
    }
}

/// The bytes after `<` that belong to a tag such as `<answer>` or `</li>`.
fn tag_length(rest: &[u8]) -> usize {
    let name =
        rest.iter().take(LOOKAHEAD).take_while(|b| b.is_ascii_lowercase() || b"/_".contains(b));
    let length = name.count();
    if length >= 2 && rest.get(length) == Some(&b'>') { length + 1 } else { 0 }
}
