//! The tokens in force, and finding whose a secret is.

mod file;

use std::collections::HashMap;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;
use tokio_util::sync::CancellationToken;

pub use self::file::{TokenLine, TokensError, name_key};
use crate::model::Caller;

/// Names and their secrets. Only digests are kept, so no secret can reach a log.
pub struct Tokens(Vec<Token>);

pub(crate) struct Token {
    digest: [u8; 32],
    pub caller: Caller,
    pub withdrawn: CancellationToken,
}

fn digest(secret: &[u8]) -> [u8; 32] {
    Sha256::digest(secret).into()
}

impl FromStr for Tokens {
    type Err = TokensError;

    fn from_str(text: &str) -> Result<Self, TokensError> {
        Self::new(&TokenLine::read_all(text)?)
    }
}

impl Tokens {
    /// The tokens of a file's lines, of which there must be at least one.
    pub fn new(lines: &[TokenLine]) -> Result<Self, TokensError> {
        let token = |line: &TokenLine| Token {
            digest: digest(line.secret.as_bytes()),
            caller: Caller::Named { name: line.name.as_str().into(), admin: line.admin },
            withdrawn: CancellationToken::new(),
        };
        match lines {
            [] => Err(TokensError::Empty),
            [first, others @ ..] if first.may_be_the_title_of(others) => {
                Err(TokensError::Title(first.number))
            }
            _ => Ok(Self(lines.iter().map(token).collect())),
        }
    }

    /// Compares with every token in full, so the time taken says nothing of any secret.
    pub(crate) fn find(&self, secret: &[u8]) -> Option<&Token> {
        let offered = digest(secret);
        let matches = |token: &&Token| bool::from(token.digest.ct_eq(&offered));
        self.0.iter().filter(matches).fold(None, |_, token| Some(token))
    }

    /// Each name once, and whether it has an admin's token.
    pub(crate) fn names(&self) -> Vec<(Arc<str>, bool)> {
        let (mut names, mut places) = (Vec::new(), HashMap::new());
        for token in &self.0 {
            let Caller::Named { name, admin } = &token.caller else { continue };
            let place = *places.entry(name).or_insert(names.len());
            match names.get_mut(place) {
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
    fn any_printable_name_reads_back_as_it_was_written() {
        for name in [
            "plain",
            "Ana García",
            "Ben O'Neil",
            "प्रिया",
            "王 伟",
            "García, Ana; \"Ani\"",
            "#1",
            "\\#1",
            "\"",
            "a admin",
            "علی\u{200c}رضا",
        ] {
            let line = TokenLine::new(name, "0123456789abcdef", true).unwrap();
            let [read] = &TokenLine::read_all(&line.to_line()).unwrap()[..] else {
                panic!("{name}")
            };
            assert_eq!((&*read.name, &*read.secret, read.admin), (name, "0123456789abcdef", true));
        }
    }

    #[test]
    fn a_token_that_is_commented_out_within_its_quotes_stays_out() {
        let tokens: Tokens =
            "\"#gone\",\"s1\"\n\"# A title\",\"\"\n\"here\",\"s2\"".parse().unwrap();
        assert_eq!(tokens.names(), [("here".into(), false)]);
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
        assert_eq!(error("\"a\x1b b\" s1"), TokensError::Name(1));
        assert_eq!(error("O'Neil s1"), TokensError::Name(1));
        assert_eq!(error("a sé"), TokensError::Secret(1));
        assert_eq!(error("a s1\nb s1"), TokensError::Repeated(2));
        assert_eq!(error("\nClass roster\na 0123456789abcdef"), TokensError::Title(2));
        assert_eq!(error("a s1\nb token"), TokensError::Header(2));
        assert_eq!(error("a s1\nName,Secret\nb s2"), TokensError::Header(2));
        assert_eq!(error("# nobody"), TokensError::Empty);
    }
}
