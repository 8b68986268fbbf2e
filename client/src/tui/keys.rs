//! What a key means in every view.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

pub const QUIT: KeyCode = KeyCode::Char('q');

/// Letters count in either case. Ctrl-C quits, and other keys with Ctrl mean nothing.
pub fn normalize(key: KeyEvent) -> KeyCode {
    match (key.code, key.modifiers.contains(KeyModifiers::CONTROL)) {
        (KeyCode::Char('c'), true) => QUIT,
        (_, true) => KeyCode::Null,
        (KeyCode::Char('='), _) => KeyCode::Char('+'),
        (KeyCode::Char('_'), _) => KeyCode::Char('-'),
        (KeyCode::Char(letter), _) => KeyCode::Char(letter.to_ascii_lowercase()),
        (code, _) => code,
    }
}
