//! `check --strict` passes what rustc accepts, and fails on errors that are none of ours.

use std::collections::BTreeSet;
use std::process::Command;

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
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

/// A pattern for `(Option<bool>, &[bool], i8)`, in which most parts are wildcards.
fn pattern() -> impl Strategy<Value = String> {
    let part = |choices: &'static [&'static str]| prop_oneof![3 => Just("_"), 2 => prop::sample::select(choices)];
    let option = part(&["None", "Some(_)", "Some(true)", "None | Some(false)"]);
    let slice = part(&["[]", "[_, ..]", "[true, ..]", "[.., false]", "[] | [_]", "[_, .., _]", "[] | [false, ..]"]);
    let number = part(&["..0", "0..", "0", "1..=127", "-128..=0", "..=-1 | 1.."]);
    (option, slice, number).prop_map(|(option, slice, number)| format!("({option}, {slice}, {number})"))
}

#[test]
fn a_random_match_is_skipped_exactly_if_rustc_finds_a_value_unmatched() {
    let arms = prop::collection::vec(pattern().prop_filter("it is a wildcard", |it| it != "(_, _, _)"), 4..12);
    let matches = prop::collection::vec(arms, 200).new_tree(&mut TestRunner::deterministic()).unwrap().current();
    let function = |(nth, arms): (usize, &Vec<String>)| {
        format!("fn f{nth}(it: (Option<bool>, &[bool], i8)) {{ match it {{ {} => {{}} }} }}\n", arms.join(" => {} "))
    };
    let (rejected, skipped, _) = verdicts(&String::from_iter(matches.iter().enumerate().map(function)));
    assert_eq!(skipped, rejected);
    assert!((40..160).contains(&rejected.len()), "{} are rejected", rejected.len());
}

#[test]
fn a_match_on_thousands_of_variants_is_judged_too() {
    let variants = Vec::from_iter((0..3000).map(|nth| format!("V{nth}")));
    let function = |name: &str, arms: &[String]| {
        format!("fn {name}(it: Wide) {{ match it {{ Wide::{} => {{}} }} }}\n", arms.join(" => {} Wide::"))
    };
    let wide = format!("enum Wide {{ {} }}\n", variants.join(", "));
    let (rejected, skipped, _) = verdicts(&(function("all", &variants) + &function("most", &variants[1..]) + &wide));
    assert_eq!((rejected, skipped), (BTreeSet::from([2]), BTreeSet::from([2])));
}
