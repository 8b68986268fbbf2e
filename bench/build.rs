//! Compiles the baseline's service.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=peers/bare.proto");
    Ok(tonic_prost_build::configure()
        .bytes(".")
        .compile_fds(protox::compile(["bare.proto"], ["peers"])?)?)
}
