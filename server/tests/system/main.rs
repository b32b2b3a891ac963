//! Tests of the real binary with what is around it: Cargo, rustc, git, the disk, other processes and limits. Most start
//! several programs, so a bare `cargo test` leaves them to `cargo test --test system`.

mod api;
mod cache;
mod cargo;
mod cores;
mod disk;
mod editing;
mod fixing;
mod inputs;
mod interfaces;
mod limits;
mod loading;
mod processes;
mod revisions;
mod saved_answers;
mod shared_files;
mod strict;
#[path = "../support/mod.rs"]
#[allow(dead_code, unused_imports, reason = "each of the two suites uses a part of it")]
mod support;
mod verifying;
mod workspace;
