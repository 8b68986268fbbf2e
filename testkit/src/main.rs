//! `with-postgres COMMAND...` runs a command beside a throwaway PostgreSQL, whose URL it passes on.

use std::process::{Command, ExitCode};

fn main() -> ExitCode {
    let mut words = std::env::args_os().skip(1);
    let Some(program) = words.next() else {
        eprintln!("usage: with-postgres COMMAND...");
        return ExitCode::FAILURE;
    };
    let cluster = hanoi_testkit::Cluster::start();
    let mut command = Command::new(program);
    command.args(words).env(hanoi_testkit::DATABASE_VARIABLE, cluster.url());
    if command.status().expect("the command starts").success() {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}
