//! The commands of `--run` and `--build`. No shell sees them, so a file's name stays text.

use std::ffi::OsString;
use std::path::Path;

use hanoi_puzzle::text::excerpt;

use crate::failure::{Failure, Result};

const FILE: &str = "{}";
const SIZE: &str = "{n}";
const SHELL_SIGNS: [&str; 7] = ["|", "||", "&&", "<", ">", "2>&1", "<<<"];

/// It has at least one word.
pub struct CommandLine {
    pub flag: &'static str,
    words: Vec<String>,
}

impl CommandLine {
    pub fn parse(flag: &'static str, text: &str) -> Result<Self> {
        let words = shlex::split(text).filter(|words| !words.is_empty()).ok_or_else(|| {
            Failure::usage(format_args!("{flag}: the command is empty, or a quote is not closed"))
        })?;
        match words.iter().find(|word| SHELL_SIGNS.contains(&word.as_str())) {
            Some(sign) => Err(Failure::usage(format_args!(
                "{flag}: {sign} needs a shell; write {flag} \"sh -c 'COMMAND' {{}}\", where $0 is the file"
            ))),
            None => Ok(Self { flag, words }),
        }
    }

    pub fn names_file(&self) -> bool {
        self.words.iter().any(|word| word.contains(FILE))
    }

    pub fn names_size(&self) -> bool {
        self.words.iter().any(|word| word.contains(SIZE))
    }

    /// The program, if it is the same one for every file. If that cannot start, no student is at fault.
    pub fn shared_program(&self, is_after_build: bool) -> Option<String> {
        let program = &self.words[0];
        let is_built = is_after_build && program.contains('/') && Path::new(program).is_relative();
        (!program.contains(FILE) && !is_built).then(|| excerpt(program))
    }

    /// The size goes in first, so that a `{n}` in the file's name stays as it is.
    pub fn words(&self, file: &Path, disks: u8) -> Vec<OsString> {
        let fill = |word: &String| {
            let word = word.replace(SIZE, &disks.to_string());
            word.split(FILE).map(OsString::from).collect::<Vec<_>>().join(file.as_os_str())
        };
        self.words.iter().map(fill).collect()
    }
}
