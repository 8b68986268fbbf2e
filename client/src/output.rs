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

    /// Refuses a command's `--csv` together with the global `--json`.
    pub fn check_format(&self, is_csv: bool) -> Result<()> {
        if is_csv && self.json {
            return Err(Failure::usage("give either --json or --csv, not both"));
        }
        Ok(())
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
        let mut json = serde_json::Serializer::with_formatter(&mut self.stdout, TerminalSafe);
        object.serialize(&mut json).map_err(|error| failed(error.into()))?;
        self.line("")
    }

    pub fn flush(&mut self) -> Result<()> {
        self.stdout.flush().map_err(failed)
    }
}

/// JSON itself escapes only the C0 controls. A terminal acts on these others too.
struct TerminalSafe;

impl serde_json::ser::Formatter for TerminalSafe {
    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        writer: &mut W,
        text: &str,
    ) -> io::Result<()> {
        let is_control = |c: char| matches!(c, '\u{7f}'..='\u{9f}' | '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        text.split_inclusive(is_control).try_for_each(|piece| {
            match piece.char_indices().next_back() {
                Some((at, last)) if is_control(last) => {
                    write!(writer, "{}\\u{:04x}", &piece[..at], u32::from(last))
                }
                _ => writer.write_all(piece.as_bytes()),
            }
        })
    }

    /// In JSON that is copied from a record, a carriage return can only be a space between values.
    fn write_raw_fragment<W: ?Sized + Write>(
        &mut self,
        writer: &mut W,
        json: &str,
    ) -> io::Result<()> {
        self.write_string_fragment(writer, &json.replace('\r', " "))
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
