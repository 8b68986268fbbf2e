//! The Python package's environments, against those that people would otherwise use.

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use super::commands::{PEERS, timed};
use crate::report;

pub fn run(python: &Path) -> Result<()> {
    let rows = [
        ("a Gymnasium environment of 3 disks", "textarena", ["ours", "textarena"]),
        ("1,024 native environments of 8 disks", "gymnasium", ["native", "sync"]),
    ];
    for (work, peer, names) in rows {
        let imports = format!("import gymnasium, hanoi_referee, {peer}");
        if timed(Command::new(python).args(["-c", &imports])).is_err() {
            report::skipped(work, &format!("it needs hanoi-referee and {peer}; see --python"));
            continue;
        }
        let rate = |name: &str| -> Result<f64> {
            let (_, rate) =
                timed(Command::new(python).arg(format!("{PEERS}/environments.py")).arg(name))?;
            Ok(rate.trim().parse::<f64>()? / 1e3)
        };
        let rounds: Result<(Vec<_>, Vec<_>)> =
            (0..3).map(|_| Ok((rate(names[0])?, rate(names[1])?))).collect();
        let (ours, theirs) = rounds?;
        report::compared(work, "k steps/s", &ours, &theirs);
    }
    Ok(())
}
