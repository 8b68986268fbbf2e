//! Adding a class to the text of a tokens file. The lines that are there stay as they are.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result, ensure};
use hanoi_puzzle::text::{counted, excerpt};
use hanoi_server::{TokenLine, Tokens, name_key};

use super::class_list::tidy;

const DEFAULT_ADMIN: &str = "teacher";
/// No two of these look alike, since a link may have to be typed from paper.
const SECRET_ALPHABET: &[u8; 32] = b"23456789abcdefghijkmnpqrstuvwxyz";
/// 130 bits.
const SECRET_LENGTH: usize = 26;

pub struct Class {
    pub tokens_text: String,
    /// The admins, and then the students in the order of their list.
    pub people: Vec<TokenLine>,
    /// How many secrets are new.
    pub added: usize,
    pub notes: Vec<String>,
}

pub fn enrol(old_text: &str, students: &[String], admin: Option<&str>) -> Result<Class> {
    let old_text = old_text.replace("\r\n", "\n").replace('\r', "\n");
    let (mut known, mut added) = (TokenLine::read_all(&old_text)?, 0);
    // Entry `n` has line `n` and the new lines after it. Entry 0 has only new ones.
    let mut lines: Vec<Vec<String>> = vec![Vec::new()];
    lines.extend(old_text.lines().map(|line| vec![line.to_owned()]));
    for token in known.iter_mut().filter(|token| token.lacks_its_secret()) {
        (token.secret, token.admin) = (new_secret(), true);
        lines[token.number] = vec![token.to_line()];
        added += 1;
    }

    let (known, last_line) = (Known::new(&known), lines.len() - 1);
    let mut people = known.admins(admin)?;
    let admins = people.len();
    for name in students {
        let student = known.find(name).cloned().map_or_else(|| new_token(name, false), Ok)?;
        ensure!(
            !student.admin
                && !people[..admins].iter().any(|admin| name_key(&admin.name) == name_key(name)),
            "\"{}\" is both an admin and on the class list; take the teacher off the list, or tell the two names apart",
            excerpt(name)
        );
        people.push(student);
    }

    // Results come in the order of this file, so a late student goes beside their neighbour on the list.
    let first_known = people[admins..].iter().find(|student| student.number > 0);
    let mut after_line = first_known.map_or(last_line, |student| student.number - 1);
    for person in &people {
        if person.number == 0 {
            lines[after_line].push(person.to_line());
            added += 1;
        } else if !person.admin {
            after_line = person.number;
        }
    }
    let tokens_text: String = lines.into_iter().flatten().map(|line| line + "\n").collect();
    // A weak first line passes for a title once strong secrets follow it, and the server would refuse that.
    tokens_text.parse::<Tokens>()?;
    let notes = doubts(known.tokens, &people[admins..]);
    Ok(Class { tokens_text, people, added, notes })
}

/// A list with new names, and without some of the old, may be a second class or the first one misread.
fn doubts(tokens: &[TokenLine], students: &[TokenLine]) -> Vec<String> {
    let listed: HashSet<_> = students.iter().map(|student| &student.name).collect();
    let unlisted =
        tokens.iter().filter(|token| !token.admin && !listed.contains(&token.name)).count();
    let old: Vec<_> = students.iter().filter(|student| student.number > 0).collect();
    if unlisted == 0 || old.len() == students.len() {
        return Vec::new();
    }
    let mut notes = vec![format!(
        "this list leaves out {} in the tokens file, whose links still work",
        counted(unlisted, "student")
    )];
    let shared = |student: &&TokenLine| {
        format!(
            "\"{}\" had a link already; if this is another person of that name, add an initial on the list, or they will share it",
            excerpt(&student.name)
        )
    };
    notes.extend(old.iter().filter(|_| old.len() <= unlisted).map(shared));
    notes
}

/// The tokens that the file has already, by the keys of their names.
struct Known<'a> {
    tokens: &'a [TokenLine],
    by_key: HashMap<String, Vec<&'a TokenLine>>,
}

impl<'a> Known<'a> {
    fn new(tokens: &'a [TokenLine]) -> Self {
        let mut by_key: HashMap<_, Vec<_>> = HashMap::new();
        tokens
            .iter()
            .for_each(|token| by_key.entry(name_key(&token.name)).or_default().push(token));
        Self { tokens, by_key }
    }

    /// Of several tokens, it takes one with this very spelling, and an admin's before a student's.
    fn find(&self, name: &str) -> Option<&'a TokenLine> {
        let same_key = self.by_key.get(&name_key(name))?.iter().copied();
        same_key.min_by_key(|token| (token.name != name, !token.admin))
    }

    fn admins(&self, asked: Option<&str>) -> Result<Vec<TokenLine>> {
        let is_first_of_admin = |token: &&TokenLine| {
            token.admin && self.find(&token.name).is_some_and(|first| first.number == token.number)
        };
        let all: Vec<_> = self.tokens.iter().filter(is_first_of_admin).cloned().collect();
        if asked.is_none() && !all.is_empty() {
            return Ok(all);
        }
        let name = tidy(asked.unwrap_or(DEFAULT_ADMIN));
        let admin = self.find(&name).cloned().map_or_else(|| new_token(&name, true), Ok)?;
        ensure!(
            admin.admin,
            "\"{}\" is a student there; give another name as --admin",
            excerpt(&name)
        );
        Ok(vec![admin])
    }
}

fn new_token(name: &str, admin: bool) -> Result<TokenLine> {
    TokenLine::new(name, &new_secret(), admin).with_context(|| {
        format!("\"{}\" is no name: a name is 1 to 256 bytes of printable text", excerpt(name))
    })
}

fn new_secret() -> String {
    let letter = |_| char::from(SECRET_ALPHABET[rand::random_range(..SECRET_ALPHABET.len())]);
    (0..SECRET_LENGTH).map(letter).collect()
}
