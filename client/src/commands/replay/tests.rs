use std::time::Duration;

use crossterm::event::KeyCode::{self, Char, End, Left, Right};
use hanoi_puzzle::grade::grade;
use hanoi_puzzle::notation::{ReadOptions, read_with};
use hanoi_puzzle::{Guide, Spec};
use insta::assert_snapshot;

use super::view;
use crate::quotes::Quotes;
use crate::recording::Recording;
use crate::tui::testing;

const FAULTY: &str = "# my program\r\nA -> C\r\nA -> B\r\rC -> A\nA -> C\nA -> B\n";

fn recording(text: &str, disks: u32) -> Recording {
    let puzzle =
        Spec { disks: Some(disks), allow_reverse: true, ..Spec::default() }.resolve().unwrap();
    let options = ReadOptions::default();
    let list = read_with(text, &puzzle, &options).unwrap();
    let judged = grade(&Guide::without_table(&puzzle), text, &options).unwrap().result.unwrap();
    Recording::new("moves.txt".into(), puzzle, &list, judged, Quotes::new(text.into(), &list))
}

fn screen(recording: &Recording, keys: &[KeyCode]) -> String {
    let mut playback = view::playback(recording);
    keys.iter().for_each(|key| playback.press(*key));
    while playback.is_running() {
        playback.pass(Duration::from_secs(1));
    }
    testing::text(&testing::render(80, 14, |buffer| view::draw(recording, &playback, true, buffer)))
}

#[test]
fn a_key_goes_to_each_fault_and_shows_its_line() {
    let faulty = recording(FAULTY, 3);
    assert_snapshot!("start", screen(&faulty, &[]));
    assert_snapshot!("wasted", screen(&faulty, &[Char('w')]));
    assert_snapshot!("refused", screen(&faulty, &[Char('r')]));
    assert_snapshot!("solved", screen(&recording("AB AC BC", 2), &[End]));
}

#[test]
fn the_refusal_is_one_step_after_the_last_legal_move() {
    let faulty = recording(FAULTY, 3);
    assert_eq!(screen(&faulty, &[Char('r'), Left]), screen(&faulty, &[Right; 4]));
    assert_eq!(screen(&faulty, &[Char(' ')]), screen(&faulty, &[Char('r')]));
    assert!(screen(&recording("BC", 3), &[Right, Right]).contains("Line 1: BC"));
}

#[test]
fn any_size_of_window_shows_the_board_or_says_why_not() {
    let faulty = recording(FAULTY, 64);
    let playback = view::playback(&faulty);
    testing::assert_fits_any_window(|buffer| view::draw(&faulty, &playback, true, buffer));
}
