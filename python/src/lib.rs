//! What the package `hanoi_referee` calls. It holds no rule of its own, and only converts.
//!
//! Settings arrive as the JSON of a batch record, so that Python and `hanoi check` read them alike.

mod environment;
mod game;
mod grading;
mod interrupt;
mod remote;
mod report;
mod settings;
mod tasks;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::environment::Environments;
    #[pymodule_export]
    use crate::game::{LocalGame, MoveIterator, Solution, draw_text, statement};
    #[pymodule_export]
    use crate::grading::{last_reply, scores, verdict};
    #[pymodule_export]
    use crate::remote::{Connection, RemoteGame};
    #[pymodule_export]
    use crate::report::Report;
    #[pymodule_export]
    use crate::tasks::TaskRows;
}
