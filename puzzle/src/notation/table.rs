//! Tables whose header says which column is which.

use super::clause::Written;
use super::roles::{self, Kind, Role, Value};
use super::unreadable::Cause;
use super::vocabulary::{Key, Token};

const MAX_COLUMNS: usize = 64;
/// A cell with more words than this is a phrase, and no column's name.
const MAX_NAME_WORDS: usize = 4;

#[derive(Clone, Debug)]
pub(super) struct Columns {
    /// `None` where only spaces part the columns.
    delimiter: Option<u8>,
    /// `None` for a column with no name.
    roles: Vec<Option<Role>>,
}

/// The cells of a row. A delimiter within quotes is text.
fn cells(tokens: &[Token], delimiter: u8) -> impl Iterator<Item = &[Token]> {
    let mut quoted = false;
    tokens.split(move |token| {
        quoted ^= *token == Token::Quote;
        !quoted && *token == Token::Delimiter(delimiter)
    })
}

fn role_of(name: &[Token]) -> Option<Role> {
    let roles = [
        (Key::From, Role::From),
        (Key::To, Role::To),
        (Key::Disk, Role::Disk),
        (Key::Step, Role::Step),
    ];
    let named = roles.into_iter().find(|(key, _)| name.contains(&Token::Key(*key)));
    (words(name) > 0).then(|| named.map_or(Role::Unknown, |(_, role)| role))
}

fn words(tokens: &[Token]) -> usize {
    tokens.iter().filter(|t| matches!(t, Token::Word | Token::Key(_) | Token::Letter(_))).count()
}

impl Columns {
    /// The columns that `tokens` name, if they are a header.
    pub fn from_header(tokens: &[Token]) -> Option<Self> {
        if tokens.len() > MAX_COLUMNS * MAX_NAME_WORDS || tokens.iter().any(|t| t.values() > 0) {
            return None;
        }
        let delimiter = b"|\t;,".iter().copied().find(|d| tokens.contains(&Token::Delimiter(*d)));
        let mut roles: Vec<Option<Role>> = match delimiter {
            Some(delimiter)
                if cells(tokens, delimiter).all(|cell| words(cell) <= MAX_NAME_WORDS) =>
            {
                cells(tokens, delimiter).map(role_of).collect()
            }
            None if !tokens.contains(&Token::Word) => tokens
                .chunks(1)
                .map(role_of)
                .filter(|role| role.is_some_and(|r| r != Role::Unknown))
                .collect(),
            _ => return None,
        };

        let count =
            |roles: &[Option<Role>], role| roles.iter().filter(|r| **r == Some(role)).count();
        // Beside the disk, two columns of other names are the pegs: `start,end,disk`.
        if [Role::Disk, Role::Unknown, Role::From, Role::To].map(|role| count(&roles, role))
            == [1, 2, 0, 0]
            && roles.len() == 3
        {
            let unknown = roles.iter_mut().filter(|role| **role == Some(Role::Unknown));
            unknown.zip([Role::From, Role::To]).for_each(|(column, role)| *column = Some(role));
        }
        // Or one column holds both: `A -> C`.
        let names_move = |cell: &[Token]| words(cell) == 1 && cell.contains(&Token::Key(Key::Move));
        let both = delimiter.and_then(|delimiter| cells(tokens, delimiter).position(names_move));
        if let Some(both) = both
            && [Role::Disk, Role::From, Role::To].map(|role| count(&roles, role)) == [1, 0, 0]
        {
            roles[both] = Some(Role::AfterMove);
            return Some(Self { delimiter, roles });
        }
        // A header that lacks one of the pegs is still a header: its rows must not pass for triples.
        let is_header = match [Role::From, Role::To, Role::Disk].map(|role| count(&roles, role)) {
            [1, 1, 0 | 1] => true,
            [1, 0, 1] | [0, 1, 1] => delimiter.is_some() && !tokens.contains(&Token::Word),
            _ => false,
        };
        is_header.then_some(Self { delimiter, roles })
    }

    /// The move in a row, or `None` if the row is not of this table's shape.
    pub fn read(
        &self,
        tokens: &[Token],
        values: &mut Vec<Value>,
    ) -> Option<Result<Written, Cause>> {
        let row = self.by_cells(tokens, values).or_else(|| self.by_order(tokens, values))?;
        let (from, to) = (row.from?, row.to?);
        if row.disk.is_some_and(|disk| disk.kind != Kind::Number) {
            return Some(Err(Cause::UnknownDisk));
        }
        let (step, disk) = (row.step.map(|step| step.number), row.disk.map(|disk| disk.number));
        Some(Written::between(&from, &to).map(|written| Written { step, disk, ..written }))
    }

    fn by_cells(&self, tokens: &[Token], values: &mut Vec<Value>) -> Option<Row> {
        let mut row = Row::default();
        let mut cells = cells(tokens, self.delimiter?);
        for role in &self.roles {
            let cell = cells.next().unwrap_or_default();
            let wording = roles::assign(cell, values);
            match (role, &values[..]) {
                (Some(role), [value])
                    if wording.words == 0 && !wording.doubt && !wording.several =>
                {
                    row.set(*role, *value)
                }
                (Some(Role::AfterMove), [from, to])
                    if from.role != Role::To && from.role != Role::Disk && !wording.doubt =>
                {
                    (row.from, row.to) = (Some(*from), Some(*to));
                }
                (Some(Role::From | Role::To | Role::Disk), _) => return None,
                _ => {}
            }
        }
        cells.flatten().all(|token| token.values() == 0).then_some(row)
    }

    fn by_order(&self, tokens: &[Token], values: &mut Vec<Value>) -> Option<Row> {
        let wording = roles::assign(tokens, values);
        let named = || self.roles.iter().flatten();
        let is_plain =
            wording.words == 0 && !wording.doubt && !wording.has_direction && !wording.several;
        let mut row = Row::default();
        named().zip(values.iter()).for_each(|(role, value)| row.set(*role, *value));
        let is_unmarked = values.iter().all(|value| value.is_open() && !value.before_colon);
        (is_plain && is_unmarked && values.len() == named().count()).then_some(row)
    }
}

#[derive(Default)]
struct Row {
    step: Option<Value>,
    disk: Option<Value>,
    from: Option<Value>,
    to: Option<Value>,
}

impl Row {
    fn set(&mut self, role: Role, value: Value) {
        match role {
            Role::Step => self.step = Some(value),
            Role::Disk => self.disk = Some(value),
            Role::From => self.from = Some(value),
            Role::To => self.to = Some(value),
            _ => {}
        }
    }
}
