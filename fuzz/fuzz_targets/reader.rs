//! Any text gives moves or a message. Neither panics, and neither can act on a terminal.
#![no_main]

use hanoi_puzzle::notation::{self, Options};
use hanoi_puzzle::{Checker, Guide, Spec};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let pegs = Some(3 + bytes.len() as u32 % 2);
    let puzzle = Spec { pegs, ..Spec::default() }.resolve().unwrap();
    let read = |extract| notation::read(&text, &puzzle, Options { extract, peg_base: None });

    for list in [read(false), read(true), notation::read_typed(&text, &puzzle, None)] {
        let said = match list {
            Ok(list) => {
                let lines = (1..=list.attempts().len() as u64).map(|index| list.line_of(index));
                assert!(list.attempts().len() > 0 && lines.is_sorted());
                let mut checker = Checker::new(Guide::without_table(&puzzle));
                checker.feed(list.attempts());
                let refusal = checker.verdict().refusal.map(|refusal| refusal.to_string());
                list.notes().concat() + &refusal.unwrap_or_default()
            }
            Err(error) => error.to_string(),
        };
        assert!(said.len() < 4000 && !said.contains(char::is_control), "{said:?}");
    }
});
