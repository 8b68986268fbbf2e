use std::time::Duration;

use crossterm::event::KeyCode::{self, Char, End, Home, Left, PageDown, Right};
use hanoi_puzzle::trace::Trace;
use hanoi_puzzle::{Algorithm, Rules, Spec};
use insta::assert_snapshot;

use super::view::Explanation;
use crate::tui::testing;

fn explanation(algorithm: Algorithm, rules: Rules, disks: u32) -> Explanation {
    let puzzle = Spec { disks: Some(disks), rules, ..Spec::default() }.resolve().unwrap();
    Explanation::new(puzzle, algorithm, Trace::new(algorithm, &puzzle).unwrap())
}

fn screen(explanation: &Explanation, keys: &[KeyCode], height: u16) -> String {
    let mut playback = explanation.playback();
    keys.iter().for_each(|key| playback.press(*key));
    while playback.is_running() {
        playback.pass(Duration::from_secs(1));
    }
    testing::text(&testing::render(80, height, |buffer| explanation.draw(&playback, true, buffer)))
}

#[test]
fn each_algorithm_shows_its_own_state() {
    let recursive = explanation(Algorithm::Recursive, Rules::Classic, 4);
    assert_snapshot!("start", screen(&recursive, &[], 14));
    assert_snapshot!("recursive", screen(&recursive, &[Right; 6], 14));
    let adjacent = explanation(Algorithm::Recursive, Rules::Adjacent, 3);
    assert_snapshot!("adjacent", screen(&adjacent, &[Right; 6], 14));
    let tasks = explanation(Algorithm::TaskStack, Rules::Classic, 4);
    assert_snapshot!("task_stack", screen(&tasks, &[Right; 3], 14));
    let steps = explanation(Algorithm::ThreeStacks, Rules::Adjacent, 3);
    assert_snapshot!("three_stacks", screen(&steps, &[Right; 4], 14));
}

#[test]
fn a_step_looks_the_same_however_it_is_reached() {
    let explanation = explanation(Algorithm::Recursive, Rules::Classic, 4);
    let after = |keys: &[KeyCode]| screen(&explanation, keys, 24);
    assert_eq!(after(&[Right; 9]), after(&[PageDown, Left]));
    assert_eq!(after(&[Right; 14]), after(&[End, Right, Left]));
    assert_eq!(after(&[End]), after(&[Char(' ')]));
    assert_eq!(after(&[]), after(&[PageDown, Home, Left]));
    assert_ne!(after(&[]), after(&[End]));
}

#[test]
fn the_deepest_stacks_fit() {
    let calls = explanation(Algorithm::Recursive, Rules::Adjacent, 64);
    assert_snapshot!("deepest_calls", screen(&calls, &[End], 24));
    let tasks = explanation(Algorithm::TaskStack, Rules::Classic, 64);
    let mut playback = tasks.playback();
    playback.press(Right);
    testing::assert_fits_any_window(|buffer| tasks.draw(&playback, true, buffer));
}
