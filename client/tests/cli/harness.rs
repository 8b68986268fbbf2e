//! Running the two binaries.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

use crate::server_binary::SERVER;

pub const HANOI: &str = env!("CARGO_BIN_EXE_hanoi");

pub struct Server {
    child: Child,
    pub address: String,
    pub dir: TempDir,
    flags: Vec<String>,
}

impl Server {
    pub fn start() -> Self {
        Self::with(tempfile::tempdir().unwrap(), &[])
    }

    pub fn with(dir: TempDir, flags: &[&str]) -> Self {
        let flags: Vec<String> = flags.iter().map(|flag| flag.to_string()).collect();
        let (child, address) = launch(dir.path(), "127.0.0.1:0", &flags).unwrap();
        Self { child, address, dir, flags }
    }

    pub fn kill(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }

    pub fn signal(&self, signal: rustix::process::Signal) {
        rustix::process::kill_process(rustix::process::Pid::from_child(&self.child), signal)
            .unwrap();
    }

    /// On the same port, which another test's connection may have borrowed for a moment.
    pub fn restart(&mut self) {
        self.kill();
        self.child =
            (0..1000).find_map(|_| launch(self.dir.path(), &self.address, &self.flags)).unwrap().0;
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = command(line);
        command.env("HANOI_SERVER", &self.address).current_dir(&self.dir);
        command
    }

    pub fn run(&self, line: &str) -> Ran {
        feed(self.command(line), b"")
    }

    pub fn new_session(&self, flags: &str) -> String {
        self.run(&format!("new {flags}")).ok().trim().to_owned()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.kill();
    }
}

fn launch(dir: &Path, address: &str, flags: &[String]) -> Option<(Child, String)> {
    let mut server = Command::new(&*SERVER);
    server
        .env_clear()
        .current_dir(dir)
        .args(["--data-dir", "data", "--listen", address])
        .args(flags);
    let mut child = server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    match lines(&mut child).next() {
        Some(line) => Some((child, line.strip_prefix("listening on ")?.to_owned())),
        None => child.wait().ok().and(None),
    }
}

/// `hanoi` with these words. Unless told of a server, it has none to find.
pub fn command(line: &str) -> Command {
    let mut command = Command::new(HANOI);
    // With no HOME it would find the real one, and the login of whoever runs the tests.
    command.env_clear().env("HOME", "/nonexistent").env("HANOI_SERVER", "127.0.0.1:0");
    command.args(line.split_whitespace());
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

pub fn run(line: &str) -> Ran {
    feed(command(line), b"")
}

pub fn feed(mut command: Command, input: &[u8]) -> Ran {
    let mut child = command.spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    std::thread::scope(|scope| {
        // A command that refuses its input need not read it all.
        scope.spawn(move || stdin.write_all(input));
        finish(child)
    })
}

pub fn finish(child: Child) -> Ran {
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    Ran {
        code: output.status.code().unwrap(),
        out: text(&output.stdout),
        err: text(&output.stderr),
    }
}

pub fn lines(child: &mut Child) -> impl Iterator<Item = String> + use<> {
    let stdout: ChildStdout = child.stdout.take().unwrap();
    BufReader::new(stdout).lines().map(Result::unwrap)
}

#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Ran {
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.code, 0, "{}", self.err);
        self.out
    }

    #[track_caller]
    pub fn objects(&self, code: i32) -> Vec<Value> {
        assert_eq!(self.code, code, "{self:?}");
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    pub fn object(&self, code: i32) -> Value {
        let [object] = self.objects(code).try_into().unwrap();
        object
    }

    /// It failed with this code, no output, and one line that holds `words`.
    #[track_caller]
    pub fn fails(&self, code: i32, words: &str) {
        let is_one_line = self.err.lines().count() == 1 && self.out.is_empty();
        assert!(self.code == code && is_one_line && self.err.contains(words), "{self:?}");
    }
}

/// Each key of `expected` has that value in `found`, and likewise within objects.
#[track_caller]
pub fn assert_has(found: &Value, expected: Value) {
    fn has(found: &Value, expected: &Value) -> bool {
        match expected.as_object() {
            Some(keys) => keys
                .iter()
                .all(|(key, value)| found.get(key).is_some_and(|found| has(found, value))),
            None => found == expected,
        }
    }
    assert!(has(found, &expected), "expected {expected}\nfound {found}");
}
