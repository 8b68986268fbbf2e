//! The model test: clients race on a few sessions while their servers fail, and afterwards every
//! answer that they got must fit one log for each session.
//!
//! The clients' choices and the order of the faults are seeded. Where a fault falls is up to the machine.
#![cfg(unix)]

mod clients;
mod record;
#[path = "../cli/server_binary.rs"]
mod server_binary;
mod servers;

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use hanoi_testkit::{Cluster, Direction, Proxy, Verdict, psql};
use rand::SeedableRng;
use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use rustix::process::Signal;

use crate::clients::Clients;
use crate::servers::{Server, copy_sessions};

#[test]
fn one_server_on_sqlite_loses_nothing_through_kills_stops_and_a_restore() {
    let root = tempfile::tempdir().unwrap();
    let path = |name| root.path().join(name).to_str().unwrap().to_owned();
    let mut server = Server::start(["--data-dir", &path("first")]);
    let clients = Clients::start(std::slice::from_ref(&server));

    let mut signals = [[Signal::KILL; 20].as_slice(), &[Signal::TERM; 4]].concat();
    signals.shuffle(&mut StdRng::seed_from_u64(1883));
    for (round, signal) in signals.into_iter().enumerate() {
        clients.wait_for_progress();
        server.stop(signal);
        if round == 12 {
            copy_sessions("backup", &path("backup"), &server.storage);
            server.storage[1] = path("second");
            copy_sessions("restore", &path("backup"), &server.storage);
        }
        server.restart();
    }
    clients.finish().check(false);
}

#[derive(Clone, Copy, Debug)]
enum Fault {
    Kill(usize),
    Stop(usize),
    Freeze(usize),
    DatabaseRestarts,
    DatabaseCrashes,
    CutCommits,
}

#[test]
#[ignore = "needs PostgreSQL: run scripts/test-postgres"]
fn three_servers_on_postgres_lose_nothing_and_fail_no_call() {
    let primary = Cluster::start();
    let standby = primary.synchronous_standby();
    let commits_to_cut = Arc::new(AtomicU32::new(0));
    let to_cut = Arc::clone(&commits_to_cut);
    let link = Proxy::start(&format!("127.0.0.1:{}", primary.port), move |way, bytes| {
        // Only the statements that write have this word in their reply, or in their text.
        let word: &[u8] =
            if way == Direction::ToServer { b"hanoi_change(" } else { b"changed_key" };
        let is_commit =
            bytes.windows(word.len()).any(|found| found == word) && rand::random_bool(0.3);
        let take_one = || {
            to_cut.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |left| left.checked_sub(1))
        };
        match (is_commit && take_one().is_ok(), way) {
            (false, _) => Verdict::Pass,
            (true, Direction::ToServer) => Verdict::PassThenCut,
            (true, Direction::ToClient) => Verdict::Cut,
        }
    });
    let url = format!("postgres://hanoi@{},127.0.0.1:{}/postgres", link.address, standby.port);
    let mut servers = [(); 3].map(|()| Server::start(["--database-url", &url]));
    let clients = Clients::start(&servers);

    let of_servers = |at| [Fault::Kill(at), Fault::Kill(at), Fault::Stop(at), Fault::Freeze(at)];
    let mut faults: Vec<_> = (0..3).flat_map(of_servers).collect();
    faults.extend([
        Fault::DatabaseRestarts,
        Fault::DatabaseCrashes,
        Fault::CutCommits,
        Fault::CutCommits,
    ]);
    faults.shuffle(&mut StdRng::seed_from_u64(1883));
    for fault in faults {
        clients.wait_for_progress();
        println!("{fault:?}");
        match fault {
            Fault::Kill(at) | Fault::Stop(at) => {
                servers[at].stop(if let Fault::Kill(_) = fault {
                    Signal::KILL
                } else {
                    Signal::TERM
                });
                clients.wait_for_progress();
                servers[at].restart();
            }
            Fault::Freeze(at) => {
                servers[at].signal(Signal::STOP);
                clients.wait_for_progress();
                servers[at].signal(Signal::CONT);
            }
            Fault::DatabaseRestarts => primary.restart(),
            Fault::DatabaseCrashes => {
                primary.crash();
                primary.resume();
            }
            Fault::CutCommits => {
                commits_to_cut.store(20, Ordering::Relaxed);
                while commits_to_cut.load(Ordering::Relaxed) > 0 {
                    clients.wait_for_progress();
                }
            }
        }
    }

    clients.wait_for_progress();
    primary.crash();
    standby.promote();
    clients.wait_for_progress();
    let record = clients.finish();
    record.check(true);
    let counted =
        "SELECT sessions, (SELECT count(*) FROM hanoi_sessions WHERE ended = 0) FROM hanoi_state";
    assert_eq!(
        psql(&standby.url(), counted),
        "0|0",
        "a creation or a deletion was doubled or lost"
    );
}
