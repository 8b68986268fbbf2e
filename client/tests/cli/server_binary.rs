//! The server, which cargo builds only for the tests of its own crate.

use std::path::PathBuf;
use std::sync::LazyLock;

pub static SERVER: LazyLock<PathBuf> = LazyLock::new(|| {
    // Naming a test keeps the features that `cargo test` chose, so nothing is built twice.
    let build = escargot::CargoBuild::new()
        .manifest_path(concat!(env!("CARGO_MANIFEST_DIR"), "/../Cargo.toml"))
        .bin("hanoi-server")
        .test("server");
    build.current_release().run().unwrap().path().to_owned()
});
