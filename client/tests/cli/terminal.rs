//! Running a program in a pseudo-terminal.

use std::io::{Read, Write};
use std::num::NonZero;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};
use rustix::process::{Pid, Signal, kill_process};

use crate::harness::HANOI;

pub struct Terminal {
    pub child: Box<dyn Child + Send + Sync>,
    master: Box<dyn MasterPty + Send>,
    keys: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    pub parser: vt100::Parser,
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
    pub fn run(program: &str, words: &[&str]) -> Self {
        let pty = native_pty_system().openpty(size(24, 80)).unwrap();
        let settings = format!("{:?}", pty.master.get_termios());
        let mut command = CommandBuilder::new(program);
        command.env_clear();
        command.env("XDG_CONFIG_HOME", "/nonexistent");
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

    pub fn hanoi(line: &str) -> Self {
        Self::run(HANOI, &line.split_whitespace().collect::<Vec<_>>())
    }

    pub fn press(&mut self, keys: &str) -> &mut Self {
        self.keys.write_all(keys.as_bytes()).unwrap();
        self
    }

    pub fn screen(&self) -> String {
        let rows = self.parser.screen().rows(0, u16::MAX);
        rows.map(|row| row.trim_end().to_owned() + "\n").collect()
    }

    #[track_caller]
    pub fn shows(&mut self, text: &str) -> &mut Self {
        while !self.screen().contains(text) {
            let Ok(bytes) = self.output.recv_timeout(Duration::from_secs(60)) else {
                panic!("never showed {text:?}:\n{}", self.screen());
            };
            self.parser.process(&bytes);
        }
        self
    }

    pub fn resize(&mut self, rows: u16, cols: u16) -> &mut Self {
        self.parser.screen_mut().set_size(cells(rows), cells(cols));
        self.master.resize(size(rows, cols)).unwrap();
        self
    }

    pub fn signal(&self, signal: Signal) {
        let pid = Pid::from_raw(self.child.process_id().unwrap() as i32).unwrap();
        kill_process(pid, signal).unwrap();
    }

    #[track_caller]
    pub fn ends_restored(&mut self, code: u32) {
        assert_eq!(self.child.wait().unwrap().exit_code(), code, "{}", self.screen());
        self.output.iter().for_each(|bytes| self.parser.process(&bytes));
        assert!(!self.parser.screen().alternate_screen() && !self.parser.screen().hide_cursor());
        assert_eq!(format!("{:?}", self.master.get_termios()), self.settings);
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
    }
}
