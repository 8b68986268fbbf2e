//! Letting Ctrl-C stop a long call. Python runs its signal handlers only when native code asks it to.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

const LOOK_EVERY: Duration = Duration::from_millis(50);

/// Does `work`, which cannot stop halfway, on a thread. If a signal's handler raises an exception
/// meanwhile, the thread is left to finish by itself.
pub fn on_thread<T: Send + 'static>(
    py: Python,
    work: impl FnOnce() -> T + Send + 'static,
) -> PyResult<T> {
    let (sender, receiver) = mpsc::channel();
    std::thread::Builder::new().spawn(move || drop(sender.send(work())))?;
    py.detach(move || {
        loop {
            match receiver.recv_timeout(LOOK_EVERY) {
                Ok(result) => return Ok(result),
                Err(RecvTimeoutError::Timeout) => Python::attach(|py| py.check_signals())?,
                Err(_) => return Err(PyRuntimeError::new_err("the native code has failed")),
            }
        }
    })
}

/// Ends with the exception that a signal's handler raises. Poll it on the thread that Python called.
pub async fn signal() -> PyErr {
    loop {
        tokio::time::sleep(LOOK_EVERY).await;
        if let Err(error) = Python::attach(|py| py.check_signals()) {
            return error;
        }
    }
}
