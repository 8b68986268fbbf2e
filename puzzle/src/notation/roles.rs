//! The numbers and letters of a clause, each with the role that the words around it give it.

use super::vocabulary::{Key, Token};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Number,
    Letter,
    Side,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Role {
    #[default]
    Unknown,
    /// Follows the word `move`, as a step, a disk or a peg can.
    AfterMove,
    /// A peg, but which is not said.
    Peg,
    From,
    To,
    Disk,
    Step,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Value {
    pub kind: Kind,
    /// As written; letters and sides count from 1.
    pub number: u32,
    pub role: Role,
    /// A comma or the like stands between this and the value before.
    pub after_break: bool,
    pub before_colon: bool,
}

impl Value {
    pub fn is_open(&self) -> bool {
        matches!(self.role, Role::Unknown | Role::AfterMove | Role::Peg)
    }

    pub fn is_surely_peg(&self) -> bool {
        self.kind != Kind::Number || matches!(self.role, Role::Peg | Role::From | Role::To)
    }
}

/// What the words of a clause say about the clause as a whole.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Wording {
    /// Words outside the vocabulary.
    pub words: u32,
    /// Those of them that come before any value, or any word for a move or a disk.
    pub lead_in: u32,
    pub has_verb: bool,
    pub has_keys: bool,
    /// It has a word for `from` or `to`, or an arrow.
    pub has_direction: bool,
    pub names_disk: bool,
    pub several: bool,
    pub title: bool,
    /// It speaks of a number of moves.
    pub counts: bool,
    pub doubt: bool,
}

/// Fills `values` from `tokens`.
pub(super) fn assign(tokens: &[Token], values: &mut Vec<Value>) -> Wording {
    values.clear();
    let mut walk = Walk {
        tokens,
        values,
        wording: Wording::default(),
        pending: Role::Unknown,
        after_break: false,
    };
    for (at, token) in tokens.iter().enumerate() {
        match *token {
            Token::Number(number) => walk.number(at, number),
            Token::Letter(letter) if walk.is_peg_letter(at, letter) => {
                walk.push(Kind::Letter, letter.into())
            }
            Token::Side(side) => walk.push(Kind::Side, side.into()),
            Token::Pair(from, to) if !is_word_among_words(tokens, at) => {
                for (role, letter) in [(Role::From, from), (Role::To, to)] {
                    walk.pending = role;
                    walk.push(Kind::Letter, letter.into());
                }
            }
            Token::Spelled(number) if walk.is_numbering(at) => walk.number(at, number.into()),
            Token::Letter(1) => {}
            Token::Word | Token::Letter(_) | Token::Pair(..) | Token::Spelled(_) => walk.word(),
            Token::Key(key) => walk.key(at, key),
            Token::Arrow if !walk.values.is_empty() => walk.expect(Role::To),
            Token::Delimiter(_) | Token::Stop => {
                (walk.pending, walk.after_break) = (Role::Unknown, true)
            }
            _ => {}
        }
    }
    walk.wording
}

/// `be`, `he` and `de` are moves only where no words stand beside them.
fn is_word_among_words(tokens: &[Token], at: usize) -> bool {
    let is_word = |token: &Token| matches!(token, Token::Word | Token::Key(_));
    let beside = [at.checked_sub(1), Some(at + 1)].into_iter().filter_map(|at| tokens.get(at?));
    let mut beside = beside.filter(|token| **token != Token::Key(Key::Move));
    matches!(tokens[at], Token::Pair(2 | 4 | 8, 5)) && beside.any(is_word)
}

enum Noun {
    None,
    Disk,
    Step,
    Many,
}

struct Walk<'a> {
    tokens: &'a [Token],
    values: &'a mut Vec<Value>,
    wording: Wording,
    /// The role of the next value.
    pending: Role,
    after_break: bool,
}

impl Walk<'_> {
    fn around(&self, at: usize, offset: isize) -> Option<Token> {
        self.tokens.get(at.checked_add_signed(offset)?).copied()
    }

    fn is_value(&self, at: usize, offset: isize) -> bool {
        self.around(at, offset).is_some_and(|token| token.values() > 0)
    }

    fn expect(&mut self, role: Role) {
        self.pending = role;
        self.wording.has_direction |= matches!(role, Role::From | Role::To);
    }

    fn word(&mut self) {
        self.wording.words += 1;
        if self.values.is_empty() && !self.wording.has_verb && self.pending == Role::Unknown {
            self.wording.lead_in += 1;
        }
    }

    #[inline]
    fn push(&mut self, kind: Kind, number: u32) {
        let role = match (std::mem::take(&mut self.pending), kind) {
            (Role::Disk | Role::Step, Kind::Letter | Kind::Side) => Role::Unknown,
            (role, _) => role,
        };
        let after_break = std::mem::take(&mut self.after_break);
        self.values.push(Value { kind, number, role, after_break, before_colon: false });
    }

    /// `a` is mostly the article, and a letter past `H` is a peg only where nothing else can be.
    fn is_peg_letter(&self, at: usize, letter: u8) -> bool {
        let next = self.around(at, 1);
        let expected = matches!(self.pending, Role::From | Role::To | Role::Peg);
        match letter {
            1 => match next {
                Some(Token::Key(Key::Disk)) => expected,
                Some(Token::Word) => {
                    expected && self.around(at, 2) != Some(Token::Key(Key::Peg))
                        || matches!(
                            self.around(at, -1),
                            Some(Token::Letter(2..=8) | Token::Side(_))
                        )
                }
                _ => true,
            },
            2..=8 => true,
            _ => {
                let is_peg = |token| matches!(token, Some(Token::Letter(_) | Token::Arrow));
                expected || is_peg(next) || is_peg(self.around(at, -1))
            }
        }
    }

    fn is_numbering(&self, at: usize) -> bool {
        matches!(self.around(at, -1), Some(Token::Key(Key::Disk | Key::Peg | Key::Step)))
            || matches!(
                self.around(at, 1),
                Some(Token::Key(Key::IsName | Key::IsQuantity | Key::IsStep))
            )
    }

    #[inline]
    fn number(&mut self, at: usize, number: u32) {
        let (previous, next) = (self.around(at, -1), self.around(at, 1));
        let is_name =
            next == Some(Token::Key(Key::IsName)) || previous == Some(Token::Key(Key::Ordinal));
        if previous == Some(Token::Key(Key::Of))
            && matches!(self.around(at, -2), Some(Token::Number(_)))
        {
            return;
        }
        if next == Some(Token::Key(Key::IsQuantity)) && !is_name {
            self.wording.several |= number != 1;
            return;
        }
        if matches!(self.pending, Role::Unknown | Role::AfterMove) {
            match self.noun_after(at) {
                // `1 disk` is a quantity, and `2 disk` can only be a name.
                Noun::Disk if number == 1 && !is_name => return,
                Noun::Disk => self.pending = Role::Disk,
                Noun::Step => self.pending = Role::Step,
                Noun::Many => self.wording.several = true,
                Noun::None => {}
            }
        } else {
            self.wording.names_disk |= self.pending == Role::Disk;
        }
        self.push(Kind::Number, number);
        if let Some(value) = self.values.last_mut() {
            value.before_colon = next == Some(Token::Colon);
        }
    }

    /// What the words after a number say of it, where none before it did.
    fn noun_after(&self, at: usize) -> Noun {
        let is_particle = |token: &&Token| {
            matches!(token, Token::Key(Key::IsName | Key::IsQuantity | Key::Filler))
        };
        let mut rest = self.tokens[at + 1..].iter().take(4).skip_while(is_particle).copied();
        match (rest.next(), rest.next()) {
            // `3-disk tower`, `7 moves`.
            (Some(Token::Key(Key::Disk)), Some(Token::Key(Key::Peg)))
            | (Some(Token::Key(Key::Moves)), _) => Noun::Many,
            // In `1 disk 2 A C` the word belongs to the next number.
            (Some(Token::Key(Key::Disk)), Some(Token::Number(_)))
                if self.around(at, 1) == Some(Token::Key(Key::Disk)) =>
            {
                Noun::None
            }
            (Some(Token::Key(Key::Disk)), _) => Noun::Disk,
            (Some(Token::Key(Key::IsStep)), _) => Noun::Step,
            // The numbering of a list: `1.`, `1)` or `[1]`.
            (Some(Token::Stop | Token::Close(_)), _) if self.values.is_empty() => Noun::Step,
            (Some(Token::Stop), Some(_)) if self.after_break => Noun::Step,
            _ => Noun::None,
        }
    }

    #[inline]
    fn key(&mut self, at: usize, key: Key) {
        self.wording.has_keys = true;
        let has_disk = self.values.last().is_some_and(|value| value.role == Role::Disk);
        match key {
            Key::From => self.expect(Role::From),
            Key::To => self.expect(Role::To),
            // Unless this is the `disk` of `2nd disk`.
            Key::Disk
                if !has_disk
                    || self.after_break
                    || matches!(self.around(at, 1), Some(Token::Number(_))) =>
            {
                self.expect(Role::Disk);
            }
            Key::Step => self.expect(Role::Step),
            // `Move the tower from A to C`, but not `peg_from: A`.
            Key::Peg
                if self.values.is_empty()
                    && matches!(self.around(at, 1), Some(Token::Key(Key::From | Key::Move)))
                    && !matches!(self.around(at, 2), Some(Token::Colon | Token::Quote)) =>
            {
                self.wording.several = true;
            }
            // Unless this is the `peg` of `A peg`.
            Key::Peg
                if !matches!(self.pending, Role::From | Role::To)
                    && (self.is_value(at, 1)
                        || !self.is_value(at, -1)
                            && self.around(at, -1) != Some(Token::Key(Key::IsName))) =>
            {
                self.expect(Role::Peg);
            }
            Key::Move => {
                self.wording.has_verb = true;
                if self.pending == Role::Unknown {
                    self.pending = Role::AfterMove;
                }
            }
            Key::IsFrom | Key::IsTo => {
                let role = if key == Key::IsFrom { Role::From } else { Role::To };
                let is_free =
                    |value: &&mut Value| !matches!(value.role, Role::From | Role::To | Role::Step);
                if let Some(value) = self.values.last_mut().filter(is_free) {
                    (value.role, self.pending) = (role, Role::Unknown);
                    self.wording.has_direction = true;
                }
            }
            Key::Several => self.wording.several = true,
            Key::Title => self.wording.title = true,
            Key::Moves | Key::IsStep => self.wording.counts = true,
            Key::Total => (self.wording.counts, self.wording.title) = (true, true),
            Key::Doubt => self.wording.doubt = true,
            _ => {}
        }
    }
}
