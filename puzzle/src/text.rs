//! Showing other people's text safely, and counting in words.

use std::fmt::Display;

const EXCERPT_CHARS: usize = 60;

/// `text` with everything escaped that a terminal would act on or not show.
pub fn escape(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '"' | '\'' | '\\' => shown.push(c),
            // Within a string, a combining mark is left as it is.
            _ => shown.extend(format!(" {c}").escape_debug().skip(1)),
        }
    }
    shown
}

/// The same, but for the zero-width joiners, which are part of the spelling in Persian and Indic names.
pub fn escape_name(text: &str) -> String {
    const JOINERS: [char; 2] = ['\u{200c}', '\u{200d}'];
    let escape_piece = |piece: &str| {
        let letters = piece.trim_end_matches(JOINERS);
        escape(letters) + &piece[letters.len()..]
    };
    text.split_inclusive(JOINERS).map(escape_piece).collect()
}

/// The start of `text`, trimmed and escaped, short enough to quote in a message.
pub fn excerpt(text: &str) -> String {
    let text = text.trim();
    match text.char_indices().nth(EXCERPT_CHARS) {
        Some((cut, _)) => escape(&text[..cut]) + "…",
        None => escape(text),
    }
}

/// `1 move`, `2 moves`.
pub fn counted(count: impl Display, noun: &str) -> String {
    let count = count.to_string();
    let plural = if count == "1" { "" } else { "s" };
    format!("{count} {noun}{plural}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_are_escaped_and_letters_are_not() {
        assert_eq!(escape("a\x1b[2J\n\u{202e}"), r"a\u{1b}[2J\n\u{202e}");
        assert_eq!(escape("\"汉诺塔\" e\u{301} it's"), "\"汉诺塔\" e\u{301} it's");
    }

    #[test]
    fn a_name_keeps_its_joiners() {
        assert_eq!(escape_name("علی\u{200c}رضا\x1b"), "علی\u{200c}رضا\\u{1b}");
    }

    #[test]
    fn long_text_is_cut_between_characters() {
        assert_eq!(excerpt(&"塔".repeat(1000)), "塔".repeat(60) + "…");
    }
}
