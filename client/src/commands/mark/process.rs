//! Running one command within limits, and leaving nothing of it behind.

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use hanoi_puzzle::mark::End;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::process::{Child, Command};
use tokio::time::{sleep, timeout};

/// A process that has left its group can hold the pipes open for ever.
const DRAIN_TIME: Duration = Duration::from_secs(1);

pub struct Limits {
    pub time: Duration,
    /// For standard output, and as many again for standard error.
    pub bytes: u64,
}

pub struct Ran {
    pub end: End,
    pub stdout: Vec<u8>,
    /// After a signal, its last line names the signal.
    pub stderr: Vec<u8>,
}

/// The command's process group, which is killed however the run ends.
struct Group {
    child: Child,
    id: Option<u32>,
}

impl Group {
    fn kill(&mut self) {
        #[cfg(unix)]
        if let Some(id) = self.id.take().and_then(|id| rustix::process::Pid::from_raw(id as i32)) {
            let _ = rustix::process::kill_process_group(id, rustix::process::Signal::KILL);
        }
        let _ = self.child.start_kill();
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.kill();
    }
}

/// It fails only if the command cannot be started. `words` has at least one.
pub async fn run(
    words: &[OsString],
    folder: Option<&Path>,
    input: &str,
    limits: Limits,
) -> io::Result<Ran> {
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command.current_dir(folder.unwrap_or(Path::new(".")));
    // Python's buffer would otherwise hide the moves of a program that has to be stopped.
    command.env("PYTHONUNBUFFERED", "1").env_remove("HANOI_TOKEN").env_remove("HANOI_DATABASE_URL");
    #[cfg(unix)]
    command.process_group(0);
    let mut child = command.spawn()?;
    let (stdin, stdout, stderr) = (child.stdin.take(), child.stdout.take(), child.stderr.take());
    let mut group = Group { id: child.id(), child };
    if let Some(mut stdin) = stdin {
        // A program need not read its input.
        let _ = stdin.write_all(input.as_bytes()).await;
    }

    let mut ran = Ran { end: End::TimedOut, stdout: Vec::new(), stderr: Vec::new() };
    let status = {
        let (out, err) = (
            read(stdout, &mut ran.stdout, limits.bytes),
            read(stderr, &mut ran.stderr, limits.bytes),
        );
        let mut reading = std::pin::pin!(async { tokio::try_join!(out, err).is_ok() });
        let (mut time_is_up, mut fits) = (std::pin::pin!(sleep(limits.time)), None);
        let status = loop {
            tokio::select! {
                status = group.child.wait() => break Some(status?),
                () = &mut time_is_up => break None,
                all = &mut reading, if fits.is_none() => {
                    fits = Some(all);
                    if !all {
                        break None;
                    }
                }
            }
        };
        group.kill();
        if fits.is_none() {
            fits = timeout(DRAIN_TIME, reading).await.ok();
        }
        ran.end = match status {
            _ if fits == Some(false) => End::TooMuchOutput,
            Some(status) if status.success() => End::Exited,
            Some(_) => End::Crashed,
            None => End::TimedOut,
        };
        status
    };
    if let Some(status) =
        status.filter(|it| !it.success() && (it.code().is_none() || ran.stderr.is_empty()))
    {
        ran.stderr.extend(format!("\n{status}\n").bytes());
    }
    Ok(ran)
}

/// Fails once the pipe has given more than `most` bytes.
async fn read(
    pipe: Option<impl AsyncRead + Unpin>,
    bytes: &mut Vec<u8>,
    most: u64,
) -> Result<(), ()> {
    if let Some(pipe) = pipe {
        let _ = pipe.take(most + 1).read_to_end(bytes).await;
    }
    if bytes.len() as u64 > most { Err(()) } else { Ok(()) }
}
