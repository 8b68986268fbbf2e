use std::time::Duration;

use crossterm::event::KeyCode::{self, Char, End, Home, Left, PageDown, Right};
use hanoi_puzzle::trace::Steps;
use hanoi_puzzle::{Algorithm, Rules, Spec};
use insta::assert_snapshot;

use super::view::Explanation;
use crate::tui::testing;

fn explanation(algorithm: Algorithm, rules: Rules, disks: u32) -> Explanation {
    let puzzle = Spec { disks: Some(disks), rules, ..Spec::default() }.resolve().unwrap();
    Explanation::new(puzzle, algorithm, Steps::new(algorithm, &puzzle).unwrap())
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
fn each_algorithm_shows_its_code_and_its_own_state() {
    let recursive = explanation(Algorithm::Recursive, Rules::Classic, 4);
    assert_snapshot!("start", screen(&recursive, &[], 24));
    assert_snapshot!("recursive", screen(&recursive, &[Right; 11], 24));
    let adjacent = explanation(Algorithm::Recursive, Rules::Adjacent, 3);
    assert_snapshot!("adjacent", screen(&adjacent, &[Char('m'); 6], 24));
    let tasks = explanation(Algorithm::TaskStack, Rules::Classic, 4);
    assert_snapshot!("task_stack", screen(&tasks, &[Right; 4], 24));
    let steps = explanation(Algorithm::ThreeStacks, Rules::Adjacent, 3);
    assert_snapshot!("three_stacks", screen(&steps, &[Right; 6], 24));
}

#[test]
fn a_step_looks_the_same_however_it_is_reached() {
    let explanation = explanation(Algorithm::Recursive, Rules::Classic, 10);
    let after = |keys: &[KeyCode]| screen(&explanation, keys, 24);
    assert_eq!(after(&[Right; 9]), after(&[PageDown, Left]));
    assert_eq!(after(&[PageDown; 410]), after(&[Right; 4100]));
    assert_eq!(after(&[End]), after(&[Char(' ')]));
    assert_eq!(after(&[]), after(&[PageDown, Home, Left]));
    assert_ne!(after(&[]), after(&[End]));
}

#[test]
fn one_key_steps_over_a_whole_call() {
    let over = Char('o');
    for (algorithm, rules, keys, moves) in [
        (Algorithm::Recursive, Rules::Classic, &[over][..], 15),
        (Algorithm::Recursive, Rules::Classic, &[Right, over], 7),
        (Algorithm::Recursive, Rules::Classic, &[Right, over, over], 8),
        (Algorithm::Recursive, Rules::Adjacent, &[Right, over, over, over], 53),
        (Algorithm::TaskStack, Rules::Classic, &[Right, Right, over], 7),
        (Algorithm::TaskStack, Rules::Classic, &[Right, Right, over, over], 8),
        (Algorithm::ThreeStacks, Rules::Adjacent, &[over; 6], 3),
    ] {
        let shown = screen(&explanation(algorithm, rules, 4), keys, 24);
        assert!(shown.contains(&format!("Move {moves} of")), "{shown}");
    }
}

#[test]
fn the_deepest_stacks_fit() {
    let calls = explanation(Algorithm::Recursive, Rules::Adjacent, 64);
    assert_snapshot!("deepest_calls", screen(&calls, &[End], 24));
    let tasks = explanation(Algorithm::TaskStack, Rules::Classic, 64);
    let mut playback = tasks.playback();
    playback.press(Char('m'));
    testing::assert_fits_any_window(|buffer| tasks.draw(&playback, true, buffer));
}
