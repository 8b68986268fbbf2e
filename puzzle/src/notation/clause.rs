//! From the values of a clause to its moves.

use super::roles::{self, Kind, Role, Value, Wording};
use super::unreadable::Cause;
use super::vocabulary::{Key, Token};

/// A move as written, before the list as a whole says how to take its numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Written {
    pub step: Option<u32>,
    /// A number in front that is either the step or the disk.
    pub lead: Option<u32>,
    pub lead_has_colon: bool,
    pub disk: Option<u32>,
    pub from: u32,
    pub to: u32,
    /// The pegs are numbers, whose base is open. Letters and sides count from 1.
    pub numbered: bool,
    pub by_side: bool,
    /// For a row of nothing but numbers, how many. Otherwise 0.
    pub width: u8,
    /// Three bare numbers in brackets: `[1, 0, 2]`.
    pub is_triple: bool,
}

impl Written {
    pub fn between(from: &Value, to: &Value) -> Result<Self, Cause> {
        let numbered = from.kind == Kind::Number;
        if numbered != (to.kind == Kind::Number) {
            // `1 to C` is a disk and its target.
            return Err(Cause::HalfMove);
        }
        if [from, to].iter().any(|peg| peg.number > if numbered { 99 } else { 8 }) {
            return Err(Cause::UnknownPeg);
        }
        let by_side = from.kind == Kind::Side || to.kind == Kind::Side;
        Ok(Self { from: from.number, to: to.number, numbered, by_side, ..Self::default() })
    }
}

/// What a clause, or a line, turns out to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Meaning {
    Nothing,
    Moves,
    /// Numbering with no move after it: `Step 3:`.
    Label,
    /// A number alone.
    Count(u32),
    Header,
    /// A picture of the pegs, or an empty list.
    Board,
    Prose,
    Broken(Cause),
}

#[derive(Default)]
pub(super) struct Clauses {
    /// Bare numbers go two by two, as on a command line.
    pub pair_up: bool,
    /// The values of the latest clause.
    pub values: Vec<Value>,
}

impl Clauses {
    /// Reads `tokens`, and appends to `moves` if they are moves.
    #[inline]
    pub fn read(&mut self, tokens: &[Token], moves: &mut Vec<Written>) -> (Meaning, Wording) {
        let wording = roles::assign(tokens, &mut self.values);
        let before = moves.len();
        let meaning = self.meaning(tokens, &wording, moves);
        if meaning != Meaning::Moves {
            moves.truncate(before);
        }
        (meaning, wording)
    }

    #[inline]
    fn meaning(
        &mut self,
        tokens: &[Token],
        wording: &Wording,
        moves: &mut Vec<Written>,
    ) -> Meaning {
        let plain = wording.words == 0 && !wording.doubt;
        if self.pair_up && plain && !pair_up(&mut self.values) {
            return Meaning::Broken(Cause::HalfMove);
        }
        let has = |role| self.values.iter().any(|value| value.role == role);
        let (has_from, has_to) = (has(Role::From), has(Role::To));
        let is_heading = tokens.last() == Some(&Token::Colon);
        if !wording.names_disk && (wording.several || wording.title || is_heading && has_to) {
            return Meaning::Prose;
        }
        match self.values[..] {
            [] if plain && !wording.has_keys => return Meaning::Nothing,
            [] if plain && starts_a_move(tokens) => return Meaning::Broken(Cause::HalfMove),
            [] => return Meaning::Prose,
            [only] if only.kind == Kind::Number && plain && !wording.has_direction => {
                return match only.role {
                    Role::Disk => Meaning::Broken(Cause::HalfMove),
                    Role::Step if is_heading || tokens[0] == Token::Key(Key::Ordinal) => {
                        Meaning::Label
                    }
                    _ if wording.counts => Meaning::Prose,
                    _ if only.role == Role::Step || only.before_colon => Meaning::Label,
                    _ if !wording.has_keys => Meaning::Count(only.number),
                    _ => Meaning::Broken(Cause::HalfMove),
                };
            }
            _ => {}
        }

        let letters = || self.values.iter().filter(|value| value.kind == Kind::Letter).count();
        let found = if has_from || has_to {
            assemble(&self.values, moves)
        } else if wording.has_direction {
            Err(Cause::HalfMove)
        } else if plain {
            bare(&mut self.values, moves)
        } else if letters() == 2 || wording.words == 0 {
            return Meaning::Broken(Cause::Unclear);
        } else {
            Err(Cause::HalfMove)
        };
        // Words around a stray number are prose. A clause that sets out as a move must be one.
        let signs = [wording.names_disk, wording.has_verb, has_from, has_to];
        let sets_out = plain
            || signs.iter().filter(|sign| **sign).count() >= 2 && (wording.names_disk || has_from)
            || wording.names_disk && wording.lead_in == 0 && wording.words == 1;
        // In `AB XY BC` the odd word is a mistyped move, and no sentence.
        let is_terse = !wording.has_verb && !wording.names_disk;
        let has_typo = is_terse
            && wording.words > if self.pair_up { 0 } else { wording.lead_in }
            && (self.pair_up || self.values.len() > 3 || !wording.has_direction);
        match found {
            Ok(()) if has_typo => Meaning::Broken(Cause::Unclear),
            Ok(()) if !wording.doubt && !wording.several => Meaning::Moves,
            Ok(()) if wording.names_disk || wording.words == 0 => Meaning::Broken(Cause::Unclear),
            Err(cause) if sets_out => Meaning::Broken(cause),
            _ => Meaning::Prose,
        }
    }
}

/// `Move disk`, cut off; and not `Move, Disk` over a table or `Move:` over a list.
fn starts_a_move(tokens: &[Token]) -> bool {
    let is_word_of_a_move = |token: &Token| matches!(token, Token::Key(key) if *key != Key::Moves);
    tokens.first() == Some(&Token::Key(Key::Move)) && tokens.iter().all(is_word_of_a_move)
}

/// Makes a move of every two unmarked values, and says whether no number is left over.
fn pair_up(values: &mut [Value]) -> bool {
    for at in 1..values.len() {
        if let [from, to] = &mut values[at - 1..=at]
            && from.is_open()
            && to.is_open()
            && (from.kind == Kind::Number) == (to.kind == Kind::Number)
        {
            (from.role, to.role) = (Role::From, Role::To);
        }
    }
    let goes_to = |at: usize| values.get(at + 1).is_some_and(|next| next.role == Role::To);
    (0..values.len()).all(|at| values[at].role != Role::Unknown || goes_to(at))
}

/// Values with no word for `from` or `to`: their order tells.
fn bare(values: &mut [Value], moves: &mut Vec<Written>) -> Result<(), Cause> {
    if values.iter().any(Value::is_surely_peg) {
        let pegs = values.iter_mut().filter(|value| value.is_surely_peg());
        pegs.zip([Role::From, Role::To].into_iter().cycle())
            .for_each(|(peg, role)| peg.role = role);
        if let [.., peg, last] = values
            && peg.role == Role::To
            && last.role == Role::Unknown
        {
            last.role = Role::Disk;
        }
        return assemble(values, moves);
    }
    // `1 2, 1 3` is two rows, and `1,1,2` is one.
    let rows = || values.chunk_by(|_, next| !next.after_break);
    match rows().next().map(<[Value]>::len) {
        Some(width @ (2 | 3)) if rows().all(|row| row.len() == width) => {
            rows().try_for_each(|row| numbers(row).map(|written| moves.push(written)))
        }
        _ => numbers(values).map(|written| moves.push(written)),
    }
}

/// One move from nothing but numbers: `[step] [disk] from to`.
fn numbers(row: &[Value]) -> Result<Written, Cause> {
    let [front @ .., from, to] = row else { return Err(Cause::HalfMove) };
    if !from.is_open() || !to.is_open() || from.before_colon {
        return Err(Cause::HalfMove);
    }
    let mut draft = Draft::default();
    front.iter().try_for_each(|value| draft.add_number(value))?;
    (draft.from, draft.to) = (Some(from), Some(to));
    let labels = front.iter().filter(|value| !value.is_open() || value.before_colon).count();
    Ok(Written { width: (row.len() - labels) as u8, ..draft.finish()? })
}

/// Gathers values into moves. A role that comes round again starts the next move.
#[inline]
fn assemble(values: &[Value], moves: &mut Vec<Written>) -> Result<(), Cause> {
    let last_peg = values.iter().rposition(Value::is_surely_peg).unwrap_or(0);
    let mut draft = Draft::default();
    for (at, value) in values.iter().enumerate() {
        let is_whole = draft.from.is_some() && draft.to.is_some();
        let role_at = |offset: usize| values.get(at + offset).map(|v| (v.role, v.after_break));
        let role = match value.role {
            _ if !value.is_open() => value.role,
            // `A to C`, unless the source follows: `1 to C from A`.
            _ if (is_whole || draft.from.is_none())
                && matches!(role_at(1), Some((Role::To, _)))
                && role_at(2) != Some((Role::From, false)) =>
            {
                Role::From
            }
            // `from A, and put it on C`.
            _ if value.is_surely_peg() && !is_whole && draft.from.is_some() => Role::To,
            _ if value.is_surely_peg() => return Err(Cause::Unclear),
            role => role,
        };
        let is_trailing_disk = role == Role::Disk && draft.disk.is_none() && !value.after_break;
        if is_whole && at <= last_peg && !is_trailing_disk {
            moves.push(std::mem::take(&mut draft).finish()?);
        }
        match role {
            Role::From if draft.from.is_none() => draft.from = Some(value),
            Role::To if draft.to.is_none() => draft.to = Some(value),
            Role::From | Role::To => return Err(Cause::HalfMove),
            _ => draft.add_number(value)?,
        }
    }
    moves.push(draft.finish()?);
    Ok(())
}

#[derive(Default)]
struct Draft<'a> {
    step: Option<u32>,
    lead: Option<&'a Value>,
    disk: Option<u32>,
    from: Option<&'a Value>,
    to: Option<&'a Value>,
}

impl<'a> Draft<'a> {
    #[inline]
    fn add_number(&mut self, value: &'a Value) -> Result<(), Cause> {
        let is_late = self.disk.is_some() || self.from.is_some() || self.to.is_some();
        match value.role {
            Role::Disk if self.disk.is_none() => self.disk = Some(value.number),
            Role::Step => self.step = Some(value.number),
            Role::AfterMove if is_late && !self.is_whole() => self.step = Some(value.number),
            Role::Disk => return Err(Cause::Unclear),
            _ if is_late || self.lead.is_some() && self.step.is_some() => {
                return Err(Cause::Unclear);
            }
            _ => self.step = self.lead.replace(value).map(|first| first.number).or(self.step),
        }
        Ok(())
    }

    fn is_whole(&self) -> bool {
        self.from.is_some() && self.to.is_some()
    }

    #[inline]
    fn finish(self) -> Result<Written, Cause> {
        let (Some(from), Some(to)) = (self.from, self.to) else { return Err(Cause::HalfMove) };
        let lead = self.lead.map(|lead| lead.number);
        // Beside a named disk, a number in front can only be the step.
        let (step, lead) =
            if self.disk.is_some() { (self.step.or(lead), None) } else { (self.step, lead) };
        let lead_has_colon = self.lead.is_some_and(|lead| lead.before_colon);
        Ok(Written { step, lead, lead_has_colon, disk: self.disk, ..Written::between(from, to)? })
    }
}
