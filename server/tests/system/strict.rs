//! `check --strict` passes what rustc accepts, and fails on errors that are none of ours.

use std::collections::BTreeSet;
use std::process::Command;

use serde_json::Value;

use crate::support::{Finished, Folder};

const PRELUDE: &str = include_str!("../../../test-fixtures/strict/prelude.rs");

/// The lines that rustc rejects, those that we skip, and our diagnostics. Each item has one line.
fn verdicts(items: &str) -> (BTreeSet<u64>, BTreeSet<u64>, Value) {
    let folder = Folder::with(&[("lib.rs", &format!("{items}{PRELUDE}"))]);
    let flags = ["--edition=2021", "--crate-type=lib", "--emit=metadata", "--cap-lints=allow", "--error-format=short"];
    let rustc = Finished::running(Command::new("rustc").arg("lib.rs").args(flags).current_dir(folder.path("")));
    let rejected = rustc.stderr.lines().filter_map(|it| it.strip_prefix("lib.rs:")?.split(':').next()?.parse().ok());
    let ours =
        Finished::running(folder.command().args(["check", "lib.rs", "--strict", "--edition=2021", "--format=json"]));
    let report = ours.json();
    let skipped = report["coverage"]["skipped"].as_array().unwrap().iter().map(|it| it["line"].as_u64().unwrap());
    (rejected.collect(), skipped.collect(), report["diagnostics"].clone())
}

#[test]
fn each_item_that_rustc_rejects_is_skipped_and_draws_no_error() {
    let items = include_str!("../../../test-fixtures/strict/rejected.rs");
    let all = BTreeSet::from_iter(1..=items.lines().count() as u64);
    assert_eq!(verdicts(items), (all.clone(), all, Value::Array(Vec::new())));
}

#[test]
fn their_near_twins_are_checked_in_full() {
    let items = include_str!("../../../test-fixtures/strict/accepted.rs");
    assert_eq!(verdicts(items), (BTreeSet::new(), BTreeSet::new(), Value::Array(Vec::new())));
}
