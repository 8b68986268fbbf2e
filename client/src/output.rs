//! Standard output, standard error and the exit code. `println!` would panic on a closed pipe.

use std::fmt::Display;
use std::io::{self, BufWriter, Stdout, Write};

use serde::Serialize;

use crate::failure::{Exit, Failure, Result};

pub struct Output {
    pub json: bool,
    stdout: BufWriter<Stdout>,
    exit: Exit,
}

impl Output {
    pub fn new(json: bool) -> Self {
        Self { json, stdout: BufWriter::new(io::stdout()), exit: Exit::Done }
    }

    /// Call this before printing the result, so that a closed pipe cannot hide it.
    pub fn raise(&mut self, exit: Exit) {
        self.exit = self.exit.max(exit);
    }

    pub fn exit(&self) -> Exit {
        self.exit
    }

    pub fn bytes(&mut self, bytes: &[u8]) -> Result<()> {
        self.stdout.write_all(bytes).map_err(failed)
    }

    pub fn line(&mut self, text: impl Display) -> Result<()> {
        writeln!(self.stdout, "{text}").map_err(failed)
    }

    /// One result: `object` under `--json`, and otherwise `text`.
    pub fn result<T: Display>(
        &mut self,
        object: impl Serialize,
        text: impl FnOnce() -> T,
    ) -> Result<()> {
        if self.json { self.object(object) } else { self.line(text()) }
    }

    /// A line of JSON.
    pub fn object(&mut self, object: impl Serialize) -> Result<()> {
        serde_json::to_writer(&mut self.stdout, &object).map_err(|error| failed(error.into()))?;
        self.line("")
    }

    pub fn flush(&mut self) -> Result<()> {
        self.stdout.flush().map_err(failed)
    }
}

fn failed(error: io::Error) -> Failure {
    match error.kind() {
        io::ErrorKind::BrokenPipe => Failure::OutputClosed,
        _ => Failure::usage(format_args!("cannot write the output: {error}")),
    }
}

/// A line on standard error. If that is closed, there is nobody to tell.
pub fn note(text: impl Display) {
    let _ = writeln!(io::stderr(), "{text}");
}
