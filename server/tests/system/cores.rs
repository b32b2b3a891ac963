//! Sharing the work among cores, and evicting on the way, changes nothing that is printed.
#![cfg(target_os = "linux")]

use std::process::Command;

use crate::support::{Finished, Folder, assert_has};

const COUNT: &str = "macro_rules! count { () => { 0u8 }; (. $($rest:tt)*) => { count!($($rest)*) } }";

#[test]
fn one_core_prints_what_all_of_them_do() {
    let folder = ladder(0);
    for (command, expected) in [("reveal", "252 opaque types"), ("api", "m11::sent")] {
        assert_has(log_of_same_output(&folder, command, expected), "a helper joins a round");
    }
}

#[test]
fn a_check_goes_on_after_an_eviction() {
    let log = log_of_same_output(&ladder(60), "check", "12 errors");
    assert_has(log.split_once("evicted").unwrap().1, "a helper joins a round");
}

/// Twelve modules, each of which hides the types of the one before.
fn ladder(expansions_per_body: usize) -> Folder {
    let marks = ". ".repeat(expansions_per_body);
    let module = |nth: usize| {
        let before = nth.checked_sub(1).map_or("std::rc::Rc::new(1u8)".into(), |it| format!("crate::m{it}::rung0()"));
        let rung = |step: usize| {
            format!("pub fn rung{step}() -> impl Sized {{ (vec![{step}u8].into_iter(), count!({marks}), {before}) }}\n")
        };
        format!("{}pub fn sent() -> impl Send {{ rung0() }}\n", (0..20).map(rung).collect::<String>())
    };
    let modules: String = (0..12).map(|nth| format!("pub mod m{nth};\n")).collect();
    let folder = Folder::package(&[("src/lib.rs", &format!("{COUNT}\n{modules}"))]);
    (0..12).for_each(|nth| folder.write(&format!("src/m{nth}.rs"), module(nth)));
    folder
}

/// Runs a command on one core and on all, and gives the log of the latter.
fn log_of_same_output(folder: &Folder, command: &str, expected: &str) -> String {
    let (arguments, mut model) = ([command, "--embedded-std", "--quiet"], folder.command());
    let on_all = Finished::running(model.args(arguments).env("OPAQUE_LSP_LOG", "debug"));
    let mut on_one = Command::new("taskset");
    on_one.args(["--cpu-list", &first_core()]).arg(model.get_program()).args(arguments);
    let on_one = Finished::running(on_one.current_dir(folder.path("")).env("OPAQUE_LSP_CACHE_DIR", folder.cache()));
    assert_has(&on_all.stdout, expected);
    assert_eq!(on_all.stdout, on_one.stdout);
    on_all.stderr
}

fn first_core() -> String {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let allowed = status.split_once("Cpus_allowed_list:").unwrap().1.trim_start();
    allowed.chars().take_while(char::is_ascii_digit).collect()
}
