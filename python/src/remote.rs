//! Games on a server, through the same client as the command line's.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use hanoi_client::remote::{self, ErrorKind, Remote, Snapshot};
use hanoi_puzzle::{Puzzle, Reason};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use tokio::runtime::{Builder, Runtime};

use crate::game::{MoveArgument, Standing, Triple, illegal, settings_of, triple};
use crate::interrupt;
use crate::settings::{self, NoMoveError, ServerError, bad_puzzle};

fn exception(error: remote::Error) -> PyErr {
    match error.kind {
        ErrorKind::Refused => NoMoveError::new_err(error.to_string()),
        ErrorKind::BadAddress | ErrorKind::BadCertificate | ErrorKind::Invalid => {
            PyValueError::new_err(error.to_string())
        }
        _ => ServerError::new_err(error.to_string()),
    }
}

struct Address {
    server: String,
    token: Option<String>,
    ca_cert: Option<PathBuf>,
}

struct Link {
    runtime: Runtime,
    remote: Remote,
    process: u32,
}

impl Link {
    fn open(Address { server, token, ca_cert }: &Address) -> PyResult<Arc<Self>> {
        // A thread of its own answers the server's pings while Python is busy.
        let runtime = Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
        let remote =
            runtime.block_on(async { Remote::new(server, token.as_deref(), ca_cert.as_deref()) });
        Ok(Arc::new(Self {
            runtime,
            remote: remote.map_err(exception)?,
            process: std::process::id(),
        }))
    }
}

#[pyclass(frozen)]
pub struct Connection {
    address: Address,
    link: Mutex<Arc<Link>>,
}

impl Connection {
    fn call<T: Send, F>(&self, py: Python, call: F) -> PyResult<T>
    where
        F: AsyncFnOnce(&Remote) -> remote::Result<T> + Send,
    {
        let link = {
            let mut link = self.link.lock().unwrap_or_else(PoisonError::into_inner);
            // A forked child has none of its parent's threads, and would wait for them if it dropped them.
            if link.process != std::process::id() {
                std::mem::forget(std::mem::replace(&mut *link, Link::open(&self.address)?));
            }
            Arc::clone(&link)
        };
        let answer = async |call: F| {
            tokio::select! {
                answer = call(&link.remote) => answer.map_err(exception),
                error = interrupt::signal() => Err(error),
            }
        };
        py.detach(|| link.runtime.block_on(answer(call)))
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        let link = self.link.get_mut().unwrap_or_else(PoisonError::into_inner);
        if link.process != std::process::id() {
            std::mem::forget(Arc::clone(link));
        }
    }
}

#[pymethods]
impl Connection {
    #[new]
    fn new(server: String, token: Option<String>, ca_cert: Option<PathBuf>) -> PyResult<Self> {
        let address = Address { server, token, ca_cert };
        Ok(Self { link: Mutex::new(Link::open(&address)?), address })
    }

    fn create(
        this: Py<Self>,
        py: Python,
        settings: &str,
        label: String,
        shared: bool,
    ) -> PyResult<RemoteGame> {
        let puzzle = settings::parse(settings)?.puzzle().map_err(bad_puzzle)?;
        let snapshot =
            this.get().call(py, async |remote| remote.create(&puzzle, label, shared).await)?;
        Ok(RemoteGame::new(this, snapshot))
    }

    fn open(this: Py<Self>, py: Python, id: &str) -> PyResult<RemoteGame> {
        let snapshot = this.get().call(py, async |remote| remote.get(id).await)?;
        Ok(RemoteGame::new(this, snapshot))
    }
}

/// It keeps nothing that can change, since others may play too.
#[pyclass(frozen)]
pub struct RemoteGame {
    connection: Py<Connection>,
    #[pyo3(get)]
    id: String,
    puzzle: Puzzle,
}

impl RemoteGame {
    fn new(connection: Py<Connection>, snapshot: Snapshot) -> Self {
        Self { connection, id: snapshot.session.id, puzzle: snapshot.puzzle }
    }
}

#[pymethods]
impl RemoteGame {
    fn play(&self, py: Python, r#move: MoveArgument) -> PyResult<Triple> {
        let attempt = r#move.attempt(&self.puzzle)?;
        let sent = self
            .connection
            .get()
            .call(py, async |remote| remote.submit(&self.id, [attempt], None).await)?;
        let bad_reply = || exception(remote::Error::bad_reply());
        match sent.refusal {
            Some(refusal) => Err(illegal(
                Reason::try_from(refusal.reason()).map_err(|_| bad_reply())?,
                refusal.message,
            )),
            None => sent
                .snapshot
                .session
                .last_move
                .and_then(|last| last.played())
                .map(triple)
                .ok_or_else(bad_reply),
        }
    }

    fn undo(&self, py: Python, count: u64) -> PyResult<()> {
        self.connection
            .get()
            .call(py, async |remote| remote.undo(&self.id, count, None).await.map(drop))
    }

    fn hint(&self, py: Python) -> PyResult<Triple> {
        self.connection.get().call(py, async |remote| remote.hint(&self.id).await.map(triple))
    }

    fn delete(&self, py: Python) -> PyResult<()> {
        self.connection.get().call(py, async |remote| remote.delete(&self.id).await)
    }

    fn history(&self, py: Python) -> PyResult<Vec<Triple>> {
        self.connection.get().call(py, async |remote| {
            let ((snapshot, mut stream), mut moves) = (remote.history(&self.id).await?, Vec::new());
            while (moves.len() as u64) < snapshot.session.moves {
                moves.extend(remote.more_history(&mut stream).await?.into_iter().map(triple));
            }
            Ok(moves)
        })
    }

    fn standing(&self, py: Python) -> PyResult<Standing> {
        let Snapshot { session, puzzle, position } =
            self.connection.get().call(py, async |remote| remote.get(&self.id).await)?;
        let count = |moves: Option<String>| moves?.parse().ok();
        Ok(Standing {
            settings: settings_of(&puzzle),
            position: session.position,
            moves: session.moves,
            solved: position == *puzzle.goal(),
            legal_moves: session
                .legal_moves
                .iter()
                .filter_map(|legal| legal.played())
                .map(triple)
                .collect(),
            optimal: count(session.optimal),
            remaining: count(session.remaining),
        })
    }
}
