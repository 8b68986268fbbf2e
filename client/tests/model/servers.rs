//! Servers that come back on the same port.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::server_binary::SERVER;

pub struct Server {
    child: Child,
    pub address: String,
    /// The flag that says where its sessions are, and the flag's value.
    pub storage: [String; 2],
}

impl Server {
    pub fn start(storage: [&str; 2]) -> Self {
        let (address, storage) =
            (format!("127.0.0.1:{}", hanoi_testkit::free_port()), storage.map(String::from));
        Self { child: launch(&address, &storage), address, storage }
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    pub fn stop(&mut self, signal: Signal) {
        self.signal(signal);
        assert_eq!(self.child.wait().unwrap().success(), signal == Signal::TERM);
    }

    pub fn restart(&mut self) {
        self.child = launch(&self.address, &self.storage);
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn command(storage: &[String; 2]) -> Command {
    let mut command = Command::new(&*SERVER);
    command.env_clear().env("RUST_LOG", "off").args(storage).stdout(Stdio::piped());
    command
}

fn launch(address: &str, storage: &[String; 2]) -> Child {
    let mut child = command(storage).args(["--listen", address]).spawn().unwrap();
    BufReader::new(child.stdout.take().unwrap())
        .lines()
        .next()
        .expect("the server starts")
        .unwrap();
    child
}

pub fn copy_sessions(verb: &str, file: &str, storage: &[String; 2]) {
    assert!(command(storage).args([verb, file]).output().unwrap().status.success());
}
