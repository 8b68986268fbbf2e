//! Every word that the reader knows: those of moves, the pegs' names, and the phrases that lead
//! into a list.

mod kind;
mod peg_names;
mod phrases;
mod words;

use std::borrow::Cow;

pub use self::kind::{Kind, Size};
pub use self::peg_names::{Role, has_role, is_role_initial, ordinal_peg, side, standard_peg};
pub use self::phrases::{Cue, disowns, find_cues};
pub use self::words::{is_markup_tag, leading_word, look_up};

pub const LONGEST_WORD: usize = 32;

/// `text` in lower case. Nearly every word fits `buffer`, and so needs no allocation.
#[inline]
pub fn lowercase<'b>(text: &'b str, buffer: &'b mut [u8; LONGEST_WORD]) -> Cow<'b, str> {
    match buffer.get_mut(..text.len()) {
        _ if text.bytes().all(|byte| byte.is_ascii_lowercase()) => text.into(),
        Some(lower) if text.is_ascii() => {
            lower.copy_from_slice(text.as_bytes());
            lower.make_ascii_lowercase();
            String::from_utf8_lossy(lower)
        }
        _ => text.to_lowercase().into(),
    }
}

/// Whether `word` is one of `words`, which are parted by spaces.
pub fn has(words: &str, word: &str) -> bool {
    words.split_ascii_whitespace().any(|known| known == word)
}
