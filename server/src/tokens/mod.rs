//! The tokens file, and finding whose a secret is.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;
use tokio_util::sync::CancellationToken;

use crate::model::Caller;

const NAME_BYTES: usize = 64;
const GUESSABLE_BELOW: usize = 16;

/// Names and their secrets. Only digests are kept, so no secret can reach a log.
pub struct Tokens(Vec<Token>);

pub(crate) struct Token {
    digest: [u8; 32],
    pub caller: Caller,
    pub withdrawn: CancellationToken,
}

/// A tokens file that cannot be used. No message quotes the file, which holds secrets.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message describes its variant")]
pub enum TokensError {
    #[error("line {0} is not `NAME SECRET` or `NAME SECRET admin`; a comment starts with `#`")]
    Shape(usize),
    #[error("line {0}: a name is up to 64 bytes of letters, digits and `.`, `_`, `-` or `@`")]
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

fn digest(secret: &[u8]) -> [u8; 32] {
    Sha256::digest(secret).into()
}

/// Some programs export every field in quotes.
fn unquoted(field: &str) -> &str {
    field.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(field)
}

impl FromStr for Tokens {
    type Err = TokensError;

    fn from_str(text: &str) -> Result<Self, TokensError> {
        let mut tokens = Self(Vec::new());
        let mut secrets: Vec<(usize, &str)> = Vec::new();
        for (number, line) in (1..).zip(text.lines().flat_map(|line| line.split('\r'))) {
            let fields = line.split(|c: char| c.is_whitespace() || c == ',' || c == ';');
            let fields: Vec<&str> =
                fields.map(unquoted).filter(|field| !field.is_empty()).collect();
            let is = |field: &str, word| field.eq_ignore_ascii_case(word);
            let (name, secret, admin) = match fields[..] {
                [] => continue,
                [first, ..] if first.starts_with('#') => continue,
                // A title or a header must not become a token that anyone can guess.
                [name, secret, ..]
                    if is(name, "name") && is(secret, "secret")
                        || is(secret, "token")
                        || is(secret, "tokens") =>
                {
                    if !secrets.is_empty() {
                        return Err(TokensError::Header(number));
                    }
                    tracing::warn!(
                        "took line {number} of the tokens file as a header, and not as a token"
                    );
                    continue;
                }
                [name, secret] => (name, secret, false),
                [name, secret, role] if is(role, "admin") => (name, secret, true),
                _ => return Err(TokensError::Shape(number)),
            };
            if name.len() > NAME_BYTES
                || !name.chars().all(|c| c.is_alphanumeric() || "._-@".contains(c))
            {
                return Err(TokensError::Name(number));
            }
            if !secret.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'"') {
                return Err(TokensError::Secret(number));
            }
            if tokens.find(secret.as_bytes()).is_some() {
                return Err(TokensError::Repeated(number));
            }
            if secret.len() < GUESSABLE_BELOW {
                tracing::warn!(
                    "the secret on line {number} of the tokens file is short enough to guess; use {GUESSABLE_BELOW} characters or more"
                );
            }
            secrets.push((number, secret));
            let (digest, caller) =
                (digest(secret.as_bytes()), Caller::Named { name: name.into(), admin });
            tokens.0.push(Token { digest, caller, withdrawn: CancellationToken::new() });
        }
        let is_strong = |(_, secret): &(usize, &str)| secret.len() >= GUESSABLE_BELOW;
        match secrets.split_first() {
            None => Err(TokensError::Empty),
            // `Class roster` has the shape of a name and a secret.
            Some((first @ (number, word), others @ [_, ..]))
                if !is_strong(first)
                    && word
                        .trim_end_matches([':', '.'])
                        .bytes()
                        .all(|byte| byte.is_ascii_alphabetic())
                    && others.iter().all(is_strong) =>
            {
                Err(TokensError::Title(*number))
            }
            Some(_) => Ok(tokens),
        }
    }
}

impl Tokens {
    /// Compares with every token in full, so the time taken says nothing of any secret.
    pub(crate) fn find(&self, secret: &[u8]) -> Option<&Token> {
        let offered = digest(secret);
        let matches = |token: &&Token| bool::from(token.digest.ct_eq(&offered));
        self.0.iter().filter(matches).fold(None, |_, token| Some(token))
    }

    /// Each name once, and whether it has an admin's token.
    pub(crate) fn names(&self) -> Vec<(Arc<str>, bool)> {
        let mut names: Vec<(Arc<str>, bool)> = Vec::new();
        for token in &self.0 {
            let Caller::Named { name, admin } = &token.caller else { continue };
            match names.iter_mut().find(|(known, _)| known == name) {
                Some((_, is_admin)) => *is_admin |= admin,
                None => names.push((Arc::clone(name), *admin)),
            }
        }
        names
    }

    /// Withdraws each token that `new` lacks, or gives to another name.
    pub(crate) fn replace_with(&mut self, new: Self) {
        for old in std::mem::replace(self, new).0 {
            let is_same = |new: &&mut Token| {
                new.digest == old.digest && new.caller.name() == old.caller.name()
            };
            match self.0.iter_mut().find(is_same) {
                Some(kept) => kept.withdrawn = old.withdrawn,
                None => old.withdrawn.cancel(),
            }
        }
    }
}

impl fmt::Debug for Tokens {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.0.iter().map(|token| &token.caller)).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_read_however_it_was_saved() {
        for text in [
            "player s1\nteacher s2 admin\n",
            "player s1\rteacher s2 admin\r",
            "# The class\r\n\r\n  player\ts1 \r\nteacher  s2  ADMIN",
            "Name,Secret,Role\nplayer,s1,\n,,\nteacher;s2;Admin",
            "\"Name\",\"Secret\",\"Role\"\n\"player\",\"s1\",\"\"\n\"teacher\",\"s2\",\"admin\"",
            "Class tokens\nNAME SECRET\nplayer s1\nteacher s2 admin",
        ] {
            let tokens: Tokens = text.parse().unwrap();
            let named = |name: &str, admin| Caller::Named { name: name.into(), admin };
            let caller = |secret: &[u8]| tokens.find(secret).map(|token| token.caller.clone());
            assert_eq!(caller(b"s1"), Some(named("player", false)));
            assert_eq!(caller(b"s2"), Some(named("teacher", true)));
            assert_eq!((tokens.0.len(), caller(b"s")), (2, None));
        }
    }

    #[test]
    fn a_weak_secret_is_a_token_where_it_cannot_be_a_title() {
        for text in ["a plain", "a plain\nb words", "b 0123456789abcdef\na plain"] {
            assert!(text.parse::<Tokens>().unwrap().find(b"plain").is_some(), "{text}");
        }
    }

    #[test]
    fn a_bad_line_is_named_and_not_quoted() {
        let error = |text: &str| text.parse::<Tokens>().unwrap_err();
        assert_eq!(error("a s1\nlonely"), TokensError::Shape(2));
        assert_eq!(error("a s1 root"), TokensError::Shape(1));
        assert_eq!(error("a\x1b s1"), TokensError::Name(1));
        assert_eq!(error("a sé"), TokensError::Secret(1));
        assert_eq!(error("a s1\nb s1"), TokensError::Repeated(2));
        assert_eq!(error("\nClass roster\na 0123456789abcdef"), TokensError::Title(2));
        assert_eq!(error("a s1\nb token"), TokensError::Header(2));
        assert_eq!(error("a s1\nName,Secret\nb s2"), TokensError::Header(2));
        assert_eq!(error("# nobody"), TokensError::Empty);
    }
}
