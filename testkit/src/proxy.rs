//! A TCP link that is as slow or as faulty as a test wants.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;

/// Which way some bytes are going.
#[derive(Clone, Copy, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it")]
pub enum Direction {
    ToServer,
    ToClient,
}

/// What becomes of some bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    /// They arrive.
    Pass,
    /// They are lost, and the connection breaks.
    Cut,
    /// They arrive, but the connection breaks before any answer can.
    PassThenCut,
}

/// It lasts as long as the process.
pub struct Proxy {
    /// Where it listens.
    pub address: String,
}

impl Proxy {
    /// `judge` sees all bytes, up to 4 KiB at a time. It may also change them, or hold them up.
    pub fn start(
        server: &str,
        judge: impl Fn(Direction, &mut [u8]) -> Verdict + Send + Sync + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").expect("a port");
        let address = listener.local_addr().expect("an address").to_string();
        let (server, judge) = (server.to_owned(), Arc::new(judge));
        thread::spawn(move || {
            for client in listener.incoming().flatten().map(Arc::new) {
                let Ok(server) = TcpStream::connect(&server).map(Arc::new) else { continue };
                for (from, to, way) in [
                    (&client, &server, Direction::ToServer),
                    (&server, &client, Direction::ToClient),
                ] {
                    let (from, to, judge) = (Arc::clone(from), Arc::clone(to), Arc::clone(&judge));
                    thread::spawn(move || pass_on(&from, &to, |bytes| judge(way, bytes)));
                }
            }
        });
        Self { address }
    }
}

fn pass_on(mut from: &TcpStream, mut to: &TcpStream, judge: impl Fn(&mut [u8]) -> Verdict) {
    let (mut buffer, _) = ([0; 4096], to.set_nodelay(true));
    while let Ok(count @ 1..) = from.read(&mut buffer) {
        let verdict = judge(&mut buffer[..count]);
        if verdict != Verdict::Pass {
            let _ = from.shutdown(Shutdown::Both);
        }
        if verdict == Verdict::Cut
            || to.write_all(&buffer[..count]).is_err()
            || verdict != Verdict::Pass
        {
            break;
        }
    }
    let _ = to.shutdown(Shutdown::Both);
}
