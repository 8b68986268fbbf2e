//! The lines of a tokens file: `NAME SECRET`, or `NAME SECRET admin`.

use std::collections::HashSet;

use hanoi_puzzle::text::escape_name;
use unicode_normalization::UnicodeNormalization;

const NAME_BYTES: usize = 256;
const GUESSABLE_BELOW: usize = 16;

/// A tokens file that cannot be used. No message quotes the file, which holds secrets.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message describes its variant")]
pub enum TokensError {
    #[error(
        "line {0} is not `NAME SECRET` or `NAME SECRET admin`; a name with a space goes in double quotes, and a comment starts with `#`"
    )]
    Shape(usize),
    #[error(
        "line {0}: a name is up to 256 bytes of printable text, in double quotes unless it has only letters, digits and `.`, `_`, `-` or `@`"
    )]
    Name(usize),
    #[error("line {0}: a secret is made of visible ASCII characters, with no quotes")]
    Secret(usize),
    #[error("line {0} repeats the secret of an earlier line")]
    Repeated(usize),
    #[error("line {0} may be a title or a token: start it with `#`, or give it a longer secret")]
    Title(usize),
    #[error("line {0} is a header among the tokens: start it with `#`, or give it another secret")]
    Header(usize),
    #[error("it has no tokens; write `NAME SECRET` on each line")]
    Empty,
}

/// One token as its file has it. It holds the secret, so it has no `Debug`.
#[derive(Clone)]
#[non_exhaustive]
pub struct TokenLine {
    /// Its line in the file, from 1. A CR, an LF or both end a line. 0 if it is from no file.
    pub number: usize,
    /// Whose it is.
    pub name: String,
    /// What its holder sends.
    pub secret: String,
    /// Whether its holder is an admin.
    pub admin: bool,
}

impl TokenLine {
    /// A new token, or `None` if `name` is not 1 to 256 bytes of printable text.
    pub fn new(name: &str, secret: &str, admin: bool) -> Option<Self> {
        is_name(name).then(|| Self { number: 0, name: name.into(), secret: secret.into(), admin })
    }

    /// Every token of a file, in order. There may be none.
    pub fn read_all(text: &str) -> Result<Vec<Self>, TokensError> {
        let (mut tokens, mut secrets) = (Vec::new(), HashSet::new());
        for (number, line) in (1..).zip(text.lines().flat_map(|line| line.split('\r'))) {
            let Some(token) = read_line(number, line, tokens.is_empty())? else { continue };
            if !secrets.insert(token.secret.clone()) {
                return Err(TokensError::Repeated(number));
            }
            if token.is_guessable() {
                tracing::warn!(
                    "the secret on line {number} of the tokens file is short enough to guess; use {GUESSABLE_BELOW} characters or more"
                );
            }
            tokens.push(token);
        }
        Ok(tokens)
    }

    /// The line that [`read_all`](Self::read_all) reads back as this token.
    pub fn to_line(&self) -> String {
        let Self { name, secret, .. } = self;
        let role = if self.admin { " admin" } else { "" };
        if needs_no_quotes(name) {
            return format!("{name} {secret}{role}");
        }
        // A `#` starts a comment even within quotes, as a spreadsheet exports it.
        let guard = if name.starts_with(['#', '\\']) { "\\" } else { "" };
        format!("\"{guard}{}\" {secret}{role}", name.replace('"', "\"\""))
    }

    /// True of the line `teacher admin`, whose secret was left out, so that anyone can guess it.
    pub fn lacks_its_secret(&self) -> bool {
        !self.admin && self.secret.eq_ignore_ascii_case("admin")
    }

    fn is_guessable(&self) -> bool {
        self.secret.len() < GUESSABLE_BELOW
    }

    /// `Class roster` has the shape of a name and a secret, so a weak first line among strong ones is suspect.
    pub(super) fn may_be_the_title_of(&self, others: &[Self]) -> bool {
        let is_word =
            self.secret.trim_end_matches([':', '.']).bytes().all(|byte| byte.is_ascii_alphabetic());
        self.is_guessable()
            && is_word
            && !others.is_empty()
            && !others.iter().any(Self::is_guessable)
    }
}

/// Two names are one person's if their keys are equal. Letter case, and how an accent is encoded,
/// make no difference.
pub fn name_key(name: &str) -> String {
    name.trim().to_lowercase().nfc().collect()
}

fn is_name(name: &str) -> bool {
    !name.trim().is_empty()
        && name.len() <= NAME_BYTES
        && (needs_no_quotes(name) || escape_name(name) == name)
}

fn needs_no_quotes(name: &str) -> bool {
    name.chars().all(|c| c.is_alphanumeric() || "._-@".contains(c))
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || c == ',' || c == ';'
}

/// Gives `None` for an empty line, a comment, or a header above the first token.
fn read_line(number: usize, line: &str, is_at_top: bool) -> Result<Option<TokenLine>, TokensError> {
    let fields = fields(line);
    let is = |field: &Field, word| field.text.eq_ignore_ascii_case(word);
    let (name, secret, admin) = match &fields[..] {
        [] => return Ok(None),
        [first, ..] if first.text.starts_with('#') => return Ok(None),
        // A title or a header must not become a token that anyone can guess.
        [name, secret, ..]
            if is(name, "name") && is(secret, "secret")
                || is(secret, "token")
                || is(secret, "tokens") =>
        {
            if !is_at_top {
                return Err(TokensError::Header(number));
            }
            tracing::warn!("took line {number} of the tokens file as a header, and not as a token");
            return Ok(None);
        }
        [name, secret] => (name, secret, false),
        [name, secret, role] if is(role, "admin") => (name, secret, true),
        _ => return Err(TokensError::Shape(number)),
    };
    let name = match name.is_quoted {
        true => Some(name.text.strip_prefix('\\').unwrap_or(&name.text)),
        false => Some(&*name.text).filter(|name| needs_no_quotes(name)),
    };
    let token = name.and_then(|name| TokenLine::new(name, &secret.text, admin));
    let token = token.ok_or(TokensError::Name(number))?;
    match token.secret.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'"') {
        true => Ok(Some(TokenLine { number, ..token })),
        false => Err(TokensError::Secret(number)),
    }
}

struct Field {
    text: String,
    is_quoted: bool,
}

/// The fields that are not empty. Within quotes a separator is text, and `""` is one quote.
fn fields(line: &str) -> Vec<Field> {
    let mut is_in_quotes = false;
    let ends_field = |c| {
        is_in_quotes ^= c == '"';
        !is_in_quotes && is_separator(c)
    };
    let field = |text: &str| match text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(quoted) => Field { text: quoted.replace("\"\"", "\""), is_quoted: true },
        None => Field { text: text.into(), is_quoted: false },
    };
    line.split(ends_field).map(field).filter(|field| !field.text.is_empty()).collect()
}
