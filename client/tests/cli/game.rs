//! The game, in a pseudo-terminal.

use std::io::Write;

use rustix::process::Signal;

use crate::harness::*;
use crate::terminal::Terminal;

#[test]
fn a_whole_game_typed_at_once_loses_no_key() {
    let mut game = Terminal::hanoi("play --local");
    game.shows("Remaining 7").press("?").shows("Hint: Move disk 1 from A to C");
    game.press("1313").shows("Refused: disk 2 cannot go on disk 1");
    game.press("abuabcb13\x1b[D \x1b[D bcac")
        .shows("Solved in 7 moves, the fewest possible. Time ")
        .shows(", 1 hint.");
    game.resize(5, 30).shows("too small").resize(30, 100).shows("Solved in 7");
    game.press("uu")
        .shows("Remaining 2")
        .press("q")
        .shows("To come back: hanoi play --local --start 1/2/3 --goal //3,2,1");
    game.ends_restored(0);
}

#[test]
fn a_player_restarts_wins_by_mouse_and_goes_on() {
    let mut game = Terminal::hanoi("play --local -n 2");
    game.shows("Moves 0").press("abba").shows("from B to A; u undoes the last move");
    game.press("ac").shows("Moves 2").press("rr").shows("Moves 0");
    let drag = |from, to| format!("\x1b[<0;{from};12M\x1b[<0;{to};12m");
    game.press(&[drag(27, 41), drag(27, 27), drag(55, 55), drag(41, 55)].concat());
    game.shows("Press n for 3 disks").press("nac").shows("Moves 1   Fewest possible 7");
    game.press("q").shows("--start 3,2//1").ends_restored(0);
    assert_eq!(game.parser.screen().mouse_protocol_mode(), vt100::MouseProtocolMode::None);
}

#[test]
fn a_waiting_undo_does_not_take_back_a_move_that_the_player_never_saw() {
    let mut server = Server::start();
    let id = server.new_session("");
    let mut player = Terminal::hanoi(&format!("play {id} --server {}", server.address));
    player.shows("Moves 0").press("ac").shows("Moves 1");
    server.kill();
    player.shows("Lost the server").press("u").shows("1 action will be sent");

    player.signal(Signal::STOP);
    server.restart();
    server.run(&format!("move {id} AB")).ok();
    player.signal(Signal::CONT);
    player.shows("Refused: someone else moved first").shows("Moves 2");
}

#[test]
fn the_solver_finishes_even_past_the_table() {
    let mut game = Terminal::hanoi("play --local --pegs 8 -n 9");
    game.shows("speed 3/7")
        .press("++++s")
        .shows("Solved in 21 moves, presumed the fewest possible.");
}

#[test]
fn two_terminals_share_a_game_through_a_restart() {
    let mut server = Server::start();
    let id = server.new_session("");
    let [mut player, mut spectator] = ["play", "watch"]
        .map(|command| Terminal::hanoi(&format!("{command} {id} --server {}", server.address)));
    spectator.shows("Moves 0");
    player.shows("Moves 0").press("ac").shows("Moves 1");
    server.run(&format!("move {id} AB")).ok();
    player.shows("Moves 2");

    server.kill();
    player.shows("Lost the server").press("cb").shows("1 action will be sent");
    server.restart();
    player.shows("Moves 3");
    spectator.shows("Moves 3");

    player.signal(Signal::TERM);
    player.shows(&format!("To come back: hanoi play {id} --server")).ends_restored(0);
    server.run(&format!("delete {id}")).ok();
    spectator.shows("the session was deleted").ends_restored(0);
}

#[test]
fn the_manual_shows_a_real_screen() {
    let manual = include_str!("../../../docs/command-line.md");
    let capture = manual.split("```text\n").nth(1).unwrap().split("```").next().unwrap();
    // The first line holds a random id.
    let (_, capture) = capture.split_once('\n').unwrap();
    let mut game = Terminal::hanoi("play --local -n 5");
    game.shows("Moves 0").resize(15, 80).press("131232132123121").shows(capture);
}

#[test]
fn a_long_solution_to_a_file_shows_progress() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let script = r#"TERM=xterm exec "$0" solve --local -n 26 --format bytes > "$1""#;
    let mut terminal =
        Terminal::run("/bin/sh", &["-c", script, HANOI, file.path().to_str().unwrap()]);
    terminal.shows(" left");
    assert!(terminal.child.wait().unwrap().success());
    assert_eq!(file.as_file().metadata().unwrap().len(), (1 << 26) - 1);
}

#[test]
fn a_short_first_line_is_heard_while_the_input_stays_open() {
    let mut child = command("play --local").spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    input.write_all(b"q\n").unwrap();
    finish(child).ok();
    drop(input);
}
