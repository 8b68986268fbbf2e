//! Where a test's sessions are kept.

use hanoi_testkit::{DATABASE_VARIABLE, psql};
use tempfile::TempDir;

pub enum Store {
    Folder(TempDir),
    /// By its URL.
    Database(String),
}

impl Store {
    /// An empty one: a database under `scripts/test-postgres`, and otherwise a folder.
    pub fn new() -> Self {
        if std::env::var_os(DATABASE_VARIABLE).is_some() {
            Self::database()
        } else {
            Self::folder()
        }
    }

    pub fn folder() -> Self {
        Self::Folder(tempfile::tempdir().unwrap())
    }

    pub fn database() -> Self {
        let cluster = std::env::var(DATABASE_VARIABLE).expect("scripts/test-postgres sets this");
        let name = format!("test_{}", rand::random::<u64>());
        psql(&cluster, &format!("CREATE DATABASE {name}"));
        Self::Database(format!("{}/{name}", cluster.rsplit_once('/').unwrap().0))
    }

    pub fn flags(&self) -> [&str; 2] {
        match self {
            Self::Folder(dir) => ["--data-dir", dir.path().to_str().unwrap()],
            Self::Database(url) => ["--database-url", url],
        }
    }

    /// Changes what is stored behind the server's back, in the words of whichever store this is.
    pub fn tamper(&self, sqlite: &str, postgres: &str) {
        match self {
            Self::Folder(dir) => {
                rusqlite::Connection::open(dir.path().join("hanoi.db"))
                    .unwrap()
                    .execute_batch(sqlite)
                    .unwrap();
            }
            Self::Database(url) => drop(psql(url, postgres)),
        }
    }
}
