//! The game, in a pseudo-terminal.

use std::io::{Read, Write};
use std::num::NonZero;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};
use rustix::process::{Pid, Signal, kill_process};

use crate::harness::*;

struct Terminal {
    child: Box<dyn Child + Send + Sync>,
    master: Box<dyn MasterPty + Send>,
    keys: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    parser: vt100::Parser,
    /// The terminal's settings before the program started.
    settings: String,
}

fn size(rows: u16, cols: u16) -> PtySize {
    PtySize { rows, cols, ..PtySize::default() }
}

fn cells(count: u16) -> NonZero<u16> {
    NonZero::new(count).unwrap()
}

impl Terminal {
    fn run(program: &str, words: &[&str]) -> Self {
        let pty = native_pty_system().openpty(size(24, 80)).unwrap();
        let settings = format!("{:?}", pty.master.get_termios());
        let mut command = CommandBuilder::new(program);
        command.env_clear();
        command.args(words);
        let child = pty.slave.spawn_command(command).unwrap();
        let (mut reader, (sender, output)) =
            (pty.master.try_clone_reader().unwrap(), mpsc::channel());
        std::thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(count @ 1..) = reader.read(&mut buffer) {
                let _ = sender.send(buffer[..count].to_vec());
            }
        });
        let keys = pty.master.take_writer().unwrap();
        Self {
            child,
            master: pty.master,
            keys,
            output,
            parser: vt100::Parser::new(cells(24), cells(80), 0),
            settings,
        }
    }

    fn hanoi(line: &str) -> Self {
        Self::run(HANOI, &line.split_whitespace().collect::<Vec<_>>())
    }

    fn press(&mut self, keys: &str) -> &mut Self {
        self.keys.write_all(keys.as_bytes()).unwrap();
        self
    }

    fn screen(&self) -> String {
        let rows = self.parser.screen().rows(0, u16::MAX);
        rows.map(|row| row.trim_end().to_owned() + "\n").collect()
    }

    #[track_caller]
    fn shows(&mut self, text: &str) -> &mut Self {
        while !self.screen().contains(text) {
            let Ok(bytes) = self.output.recv_timeout(Duration::from_secs(60)) else {
                panic!("never showed {text:?}:\n{}", self.screen());
            };
            self.parser.process(&bytes);
        }
        self
    }

    fn resize(&mut self, rows: u16, cols: u16) -> &mut Self {
        self.parser.screen_mut().set_size(cells(rows), cells(cols));
        self.master.resize(size(rows, cols)).unwrap();
        self
    }

    #[track_caller]
    fn ends_restored(&mut self, code: u32) {
        assert_eq!(self.child.wait().unwrap().exit_code(), code, "{}", self.screen());
        assert!(!self.parser.screen().alternate_screen() && !self.parser.screen().hide_cursor());
        assert_eq!(format!("{:?}", self.master.get_termios()), self.settings);
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
    }
}

#[test]
fn a_whole_game_typed_at_once_loses_no_key() {
    let mut game = Terminal::hanoi("play --local");
    game.shows("Remaining 7").press("?").shows("Hint: Move disk 1 from A to C");
    game.press("1313").shows("Refused: disk 2 cannot go on disk 1");
    game.press("abuabcb13\x1b[D \x1b[D bcac").shows("Solved in 7 moves, the fewest possible.");
    game.resize(5, 30).shows("too small").resize(30, 100).shows("Solved in 7");
    game.press("uu")
        .shows("Remaining 2")
        .press("q")
        .shows("To come back: hanoi play --local --start 1/2/3 --goal //3,2,1");
    game.ends_restored(0);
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

    let pid = Pid::from_raw(player.child.process_id().unwrap() as i32).unwrap();
    kill_process(pid, Signal::TERM).unwrap();
    player.shows(&format!("To come back: hanoi play {id} --server")).ends_restored(0);
    server.run(&format!("delete {id}")).ok();
    spectator.shows("the session was deleted").ends_restored(0);
}

#[test]
fn the_readme_shows_a_real_screen() {
    let readme = include_str!("../../../README.md");
    let capture = readme.split("```text\n").nth(1).unwrap().split("```").next().unwrap();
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
