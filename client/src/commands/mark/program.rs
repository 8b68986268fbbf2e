//! Building one program, and running it at each size.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use hanoi_puzzle::Guide;
use hanoi_puzzle::mark::{End, Marker, Marks};
use hanoi_puzzle::notation::ReadOptions;
use hanoi_puzzle::text::escape;
use indicatif::ProgressBar;
use serde::Serialize;
use tokio::task::spawn_blocking;

use super::command::CommandLine;
use super::process::{self, Limits, Ran};
use crate::advice;
use crate::failure::{Failure, Result};

const LEAST_BUILD_TIME: Duration = Duration::from_secs(60);
/// A run may print this much, and so much more for each move of a shortest solution.
const OUTPUT_BYTES: u64 = 4 << 20;
const BYTES_PER_MOVE: u64 = 256;
/// How much of a standard error is shown.
const ERROR_LINES: usize = 10;
const ERROR_LINE_BYTES: usize = 200;

/// What is the same for every program.
pub struct Plan {
    /// From the largest size down.
    pub guides: Vec<Guide>,
    pub options: ReadOptions,
    pub run: CommandLine,
    pub build: Option<CommandLine>,
    pub timeout: Duration,
    pub progress: ProgressBar,
}

/// A line of `mark --json`.
#[derive(Serialize)]
pub struct Marked {
    pub id: String,
    #[serde(flatten)]
    pub marks: Marks,
    /// The start of what a failed build printed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub build_error: Option<String>,
}

impl Plan {
    pub async fn mark(&self, file: &Path) -> Result<Marked> {
        let id = file.to_string_lossy().into_owned();
        let Some(build) = &self.build else {
            // With `./` in front, a name cannot pass for a flag or for a program on the PATH.
            let marks = self.run_each_size(&Path::new(".").join(file), None).await?;
            return Ok(Marked { id, marks, build_error: None });
        };
        let cannot_copy =
            |error| Failure::usage(format_args!("cannot copy {}: {error}", escape(&id)));
        let folder = tempfile::tempdir().map_err(cannot_copy)?;
        let copy = copy_into(folder.path(), file).map_err(cannot_copy)?;
        let limits = Limits { time: self.timeout.max(LEAST_BUILD_TIME), bytes: OUTPUT_BYTES };
        let built = self.start(build, &copy, Some(folder.path()), None, limits).await?;
        if built.end == End::Exited {
            let marks = self.run_each_size(&copy, Some(folder.path())).await?;
            return Ok(Marked { id, marks, build_error: None });
        }
        self.progress.inc(self.guides.len() as u64);
        let printed = String::from_utf8_lossy(&[built.stdout, built.stderr].concat()).into_owned();
        let printed = if built.end == End::TimedOut { "it ran out of time" } else { &printed };
        let build_error =
            Some(lines(printed).into_iter().take(ERROR_LINES).collect::<Vec<_>>().join("\n"));
        Ok(Marked { id, marks: Marks::unbuilt(printed), build_error })
    }

    async fn run_each_size(&self, file: &Path, folder: Option<&Path>) -> Result<Marks> {
        let mut marker = Marker::new(self.options.clone());
        for guide in self.guides.clone() {
            let bytes = OUTPUT_BYTES + BYTES_PER_MOVE * guide.optimal().moves().unwrap_or(0) as u64;
            let (disks, limits) = (guide.puzzle().disks(), Limits { time: self.timeout, bytes });
            let Ran { end, stdout, stderr } =
                self.start(&self.run, file, folder, Some(disks), limits).await?;
            let judge = move || {
                let stderr = String::from_utf8_lossy(&stderr);
                let lines = lines(&stderr);
                let last_lines = lines[lines.len().saturating_sub(ERROR_LINES)..].join("\n");
                marker
                    .add(&guide, &String::from_utf8_lossy(&stdout), end, &last_lines)
                    .map(|()| marker)
            };
            marker =
                spawn_blocking(judge).await.map_err(Failure::usage)?.map_err(Failure::usage)?;
            self.progress.inc(1);
        }
        let mut marks = spawn_blocking(|| marker.finish()).await.map_err(Failure::usage)?;
        marks.runs.iter_mut().for_each(|run| advice::add_flags(&mut run.verdict));
        Ok(marks)
    }

    /// A build has no size. A program of the student's that cannot start counts as a crash.
    async fn start(
        &self,
        command: &CommandLine,
        file: &Path,
        folder: Option<&Path>,
        disks: Option<u8>,
        limits: Limits,
    ) -> Result<Ran> {
        let words = command.words(file, disks.unwrap_or(0));
        let input = disks.map(|disks| format!("{disks}\n")).unwrap_or_default();
        process::run(&words, folder, &input, limits).await.or_else(|error| {
            let flag = command.flag;
            match command.shared_program(folder.and(disks).is_some()) {
                Some(program) if folder.is_some() && program.starts_with('.') => {
                    Err(Failure::usage(format_args!(
                        "{flag}: cannot run {program}: {error}; it runs in a folder of its own, so give the whole path"
                    )))
                }
                Some(program) => Err(Failure::usage(format_args!("{flag}: cannot run {program}: {error}"))),
                None => {
                    let stderr = format!("cannot run {}: {error}", words[0].to_string_lossy()).into();
                    Ok(Ran { end: End::Crashed, stdout: Vec::new(), stderr })
                }
            }
        })
    }
}

/// A compiler may write beside its source, so it gets a copy. A student's folder is copied whole.
fn copy_into(folder: &Path, file: &Path) -> io::Result<PathBuf> {
    let name = Path::new(".").join(file.file_name().unwrap_or("program".as_ref()));
    let copy = folder.join(&name);
    if file.is_dir() {
        fs::create_dir(&copy)?;
        for entry in fs::read_dir(file)? {
            let entry = entry?;
            // A link may lead round in a circle.
            if !entry.file_type()?.is_symlink() {
                copy_into(&copy, &entry.path())?;
            }
        }
    } else {
        fs::copy(file, copy)?;
    }
    Ok(name)
}

/// The lines that say something, each cut short. An endless recursion repeats one, which is kept once.
fn lines(text: &str) -> Vec<&str> {
    let lines =
        text.lines().map(|line| line[..line.floor_char_boundary(ERROR_LINE_BYTES)].trim_end());
    let mut lines: Vec<&str> = lines.filter(|line| !line.is_empty()).collect();
    lines.dedup();
    lines
}
