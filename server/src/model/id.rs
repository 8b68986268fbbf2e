//! Session ids.

use std::fmt;
use std::str::FromStr;

use hanoi_puzzle::text::excerpt;

use crate::error::Error;

/// Crockford's base 32, which has no letter that looks like a digit.
const ALPHABET: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";
const LENGTH: usize = 10;

/// Fifty random bits. Knowing an id is what lets one look at a session.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SessionId(pub u64);

impl SessionId {
    /// It never looks like a number, such as `12345e6789`, which a spreadsheet would rewrite.
    pub fn random() -> Self {
        loop {
            let id = Self(rand::random_range(1..1 << (5 * LENGTH)));
            if id.to_string().parse::<f64>().is_err() {
                return id;
            }
        }
    }

    pub fn not_found(self) -> Error {
        Error::SessionNotFound(self.to_string())
    }
}

impl FromStr for SessionId {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let digit = |byte: u8| match byte.to_ascii_lowercase() {
            b'o' => Some(0),
            b'i' | b'l' => Some(1),
            byte => ALPHABET.iter().position(|known| *known == byte),
        };
        let digits = Some(text.trim()).filter(|digits| digits.len() == LENGTH);
        let id = digits
            .and_then(|d| d.bytes().try_fold(0, |id, byte| Some(id << 5 | digit(byte)? as u64)));
        id.map(Self).ok_or_else(|| Error::SessionNotFound(excerpt(text)))
    }
}

impl fmt::Display for SessionId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digit =
            |at: usize| ALPHABET[(self.0 >> (5 * (LENGTH - 1 - at))) as usize % ALPHABET.len()];
        let digits: [u8; LENGTH] = std::array::from_fn(digit);
        f.write_str(str::from_utf8(&digits).map_err(|_| fmt::Error)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_survives_being_copied_by_hand() {
        assert_eq!(" O1L2I3AbcZ\n".parse::<SessionId>().unwrap().to_string(), "011213abcz");
        assert!(
            ["", "011213abc", "011213abczz", "011213abc!"]
                .iter()
                .all(|id| id.parse::<SessionId>().is_err())
        );
    }
}
