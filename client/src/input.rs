//! Reading a file, or standard input, as text.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use hanoi_puzzle::notation::{Cause, ReadError, ReadOptions};

struct Limit {
    bytes: u64,
    refusal: &'static str,
}

const FILE: Limit = Limit { bytes: 1 << 30, refusal: "the file is larger than the limit of 1 GiB" };
const EXTRACTED: Limit =
    Limit { bytes: 64 << 20, refusal: "the text is larger than the limit of 64 MiB for a reply" };
const RECORD: Limit =
    Limit { bytes: 64 << 20, refusal: "the record is larger than the limit of 64 MiB" };

/// The bytes of `path`, where `-` is standard input, and their number if it is known.
pub fn open(path: &Path) -> Result<(Box<dyn Read>, u64), ReadError> {
    if path == Path::new("-") {
        return Ok((Box::new(io::stdin()), 0));
    }
    let file = File::open(path).map_err(unreadable)?;
    let size = file.metadata().map_err(unreadable)?.len();
    Ok((Box::new(file), size))
}

fn unreadable(error: io::Error) -> ReadError {
    ReadError::from(Cause::BadFile).saying(format_args!("cannot read the file: {error}"))
}

/// All the text of `path`: UTF-8, or UTF-16 with a byte order mark.
pub fn read_text<T>(
    path: &Path,
    options: &ReadOptions,
    take: impl FnOnce(&str) -> T,
) -> Result<T, ReadError> {
    let limit = if options.is_reply() { &EXTRACTED } else { &FILE };
    let (reader, size) = open(path)?;
    let mut bytes = Vec::new();
    if size <= limit.bytes {
        bytes.reserve_exact(size as usize + 1);
        reader.take(limit.bytes + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    }
    if size.max(bytes.len() as u64) > limit.bytes {
        return Err(ReadError::from(Cause::BadFile).saying(limit.refusal));
    }
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) => Ok(take(&text)),
        (_, _, true) => Err(Cause::NotText.into()),
    }
}

/// The lines of a file of records, each with its number, without the empty ones.
pub fn records(
    path: &Path,
) -> Result<impl Iterator<Item = (u64, Result<String, String>)> + use<>, ReadError> {
    // A spreadsheet writes an empty row as its separators.
    let is_empty = |line: &String| {
        line.trim_matches(|c: char| c.is_whitespace() || c == ',' || c == ';').is_empty()
    };
    let lines = (1..).zip(Lines::new(open(path)?.0));
    Ok(lines.filter(move |(_, line)| !line.as_ref().is_ok_and(is_empty)))
}

/// Lines of text as they arrive. One that is too long or is not text is an error of its own.
pub struct Lines {
    /// `None` once reading has failed.
    reader: Option<BufReader<Box<dyn Read>>>,
    in_long_line: bool,
}

impl Lines {
    /// This waits for the first byte.
    pub fn new(reader: Box<dyn Read>) -> Self {
        // The decoder waits for three bytes to find a byte order mark, and `q` is a line of two.
        let mut reader = BufReader::new(reader);
        let decoded: Box<dyn Read> = match reader.fill_buf() {
            Ok([first, ..]) if first.is_ascii() => Box::new(reader),
            _ => Box::new(
                DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader),
            ),
        };
        Self { reader: Some(BufReader::with_capacity(1 << 16, decoded)), in_long_line: false }
    }
}

impl Iterator for Lines {
    type Item = Result<String, String>;

    fn next(&mut self) -> Option<Self::Item> {
        let (reader, mut line) = (self.reader.as_mut()?, Vec::new());
        // The rest of a long line is skipped only now, so that its refusal did not wait for that.
        let skipped = if self.in_long_line { reader.skip_until(b'\n') } else { Ok(0) };
        let read = skipped.and_then(|_| reader.take(RECORD.bytes + 1).read_until(b'\n', &mut line));
        self.in_long_line = line.len() as u64 > RECORD.bytes && !line.ends_with(b"\n");
        match read {
            Ok(0) => None,
            Ok(_) if self.in_long_line => Some(Err(RECORD.refusal.to_owned())),
            Ok(_) => Some(String::from_utf8(line).map_err(|_| Cause::NotText.to_string())),
            Err(error) => {
                self.reader = None;
                Some(Err(unreadable(error).to_string()))
            }
        }
    }
}
