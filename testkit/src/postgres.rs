//! A PostgreSQL cluster in a temporary folder.

use std::fs::{self, OpenOptions};
use std::io::Write;
use std::net::TcpListener;
use std::os::unix::fs::{OpenOptionsExt, chown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

/// If this holds the URL of a cluster, the server's tests make their databases there.
pub const DATABASE_VARIABLE: &str = "HANOI_TEST_DATABASE_URL";
/// PostgreSQL refuses to run as root.
const NOBODY: u32 = 65_534;

/// One of PostgreSQL's programs, from the PATH or from where Debian puts them.
pub fn postgres_tool(name: &str) -> Option<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let debian = fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
    let mut folders =
        std::env::split_paths(&path).chain(debian.map(|version| version.path().join("bin")));
    // A link to initdb may have none of the other programs beside it.
    folders
        .find_map(|folder| folder.join("initdb").canonicalize().ok())
        .map(|initdb| initdb.with_file_name(name))
}

fn tool(name: &str) -> Command {
    Command::new(postgres_tool(name).expect("PostgreSQL is installed, with initdb on the PATH"))
}

#[track_caller]
fn run(command: &mut Command) -> String {
    let output = command.output().expect("the program starts");
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).trim().to_owned()
}

/// The rows that `sql` gives, a line each.
#[track_caller]
pub fn psql(url: &str, sql: &str) -> String {
    run(tool("psql").args([
        "--no-psqlrc",
        "--quiet",
        "--tuples-only",
        "--no-align",
        url,
        "--command",
        sql,
    ]))
}

/// Below the ports that the system hands out, so that it is still free after a restart.
pub fn free_port() -> u16 {
    let ports = std::iter::repeat_with(|| rand::random_range(10_000..32_000));
    ports
        .take(1000)
        .find(|port| TcpListener::bind(("127.0.0.1", *port)).is_ok())
        .expect("a port is free")
}

/// It is stopped and removed when dropped. Its superuser is `hanoi`, and is trusted.
pub struct Cluster {
    dir: TempDir,
    /// The port that it listens on.
    pub port: u16,
}

impl Cluster {
    /// In the system's temporary folder.
    pub fn start() -> Self {
        let cluster = Self::empty();
        run(cluster.as_owner("initdb").args([
            "--username=hanoi",
            "--auth=trust",
            "--no-sync",
            "--no-locale",
        ]));
        cluster.append("postgresql.conf", "unix_socket_directories = ''\nmax_connections = 300");
        cluster.resume();
        cluster
    }

    /// A standby, without which this cluster acknowledges no commit from now on.
    pub fn synchronous_standby(&self) -> Self {
        let standby = Self::empty();
        let copy =
            ["--write-recovery-conf", "--checkpoint=fast", "--no-sync", "--pgdata=.", "--dbname"];
        run(standby.as_owner("pg_basebackup").args(copy).arg(self.url()));
        standby.resume();
        self.append("postgresql.conf", "synchronous_standby_names = '*'");
        self.restart();
        standby
    }

    fn empty() -> Self {
        let private = std::os::unix::fs::PermissionsExt::from_mode(0o700);
        let dir = tempfile::Builder::new().permissions(private).tempdir().expect("a folder");
        give_to_owner(dir.path());
        Self { dir, port: free_port() }
    }

    fn as_owner(&self, name: &str) -> Command {
        let mut command = tool(name);
        command.current_dir(&self.dir).env("PGDATA", self.dir.path());
        if rustix::process::geteuid().is_root() {
            command.uid(NOBODY).gid(NOBODY);
        }
        command
    }

    /// Of its database `postgres`.
    pub fn url(&self) -> String {
        format!("postgres://hanoi@127.0.0.1:{}/postgres", self.port)
    }

    /// Where a file of its data folder is.
    pub fn path(&self, name: &str) -> PathBuf {
        self.dir.path().join(name)
    }

    /// Adds lines to a file of its data folder, which need not exist.
    pub fn append(&self, name: &str, lines: &str) {
        let file = OpenOptions::new().create(true).append(true).mode(0o600).open(self.path(name));
        writeln!(file.expect("the file opens"), "{lines}").expect("the file takes the lines");
        give_to_owner(&self.path(name));
    }

    /// Stops it as a crash would.
    pub fn crash(&self) {
        run(self.as_owner("pg_ctl").args(["stop", "--mode=immediate"]));
    }

    /// Starts it, and waits until it is ready.
    pub fn resume(&self) {
        let options = format!("--options=-p {} -h 127.0.0.1", self.port);
        run(self.as_owner("pg_ctl").args(["start", "--log=log", &options]));
    }

    /// Stops it cleanly, and starts it again.
    pub fn restart(&self) {
        run(self.as_owner("pg_ctl").args(["stop", "--mode=fast"]));
        self.resume();
    }

    /// Makes a standby the primary.
    pub fn promote(&self) {
        run(self.as_owner("pg_ctl").arg("promote"));
    }
}

fn give_to_owner(path: &Path) {
    if rustix::process::geteuid().is_root() {
        chown(path, Some(NOBODY), Some(NOBODY)).expect("root may give a file away");
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        let _ = self.as_owner("pg_ctl").args(["stop", "--mode=immediate"]).output();
    }
}
