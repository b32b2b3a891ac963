//! Sharing the work among cores changes nothing that is printed.
#![cfg(target_os = "linux")]

use std::process::Command;

use crate::support::{Finished, Folder, assert_has};

#[test]
fn one_core_prints_what_all_of_them_do() {
    let module = |nth: usize| {
        let before = nth.checked_sub(1).map_or("std::rc::Rc::new(1u8)".into(), |it| format!("crate::m{it}::rung0()"));
        let rung =
            |step: usize| format!("pub fn rung{step}() -> impl Sized {{ (vec![{step}u8].into_iter(), {before}) }}\n");
        format!("{}pub fn sent() -> impl Send {{ rung0() }}\n", (0..20).map(rung).collect::<String>())
    };
    let folder =
        Folder::package(&[("src/lib.rs", &(0..12).map(|nth| format!("pub mod m{nth};\n")).collect::<String>())]);
    (0..12).for_each(|nth| folder.write(&format!("src/m{nth}.rs"), module(nth)));

    for (command, expected) in [("check", "12 errors"), ("reveal", "252 opaque types"), ("api", "m11::sent")] {
        let (on_all, model) = (folder.run(&[command]), folder.command());
        let mut on_one = Command::new("taskset");
        on_one.args(["--cpu-list", &first_core()]).arg(model.get_program()).args([
            command,
            "--embedded-std",
            "--quiet",
        ]);
        let on_one = Finished::running(on_one.current_dir(folder.path("")).env("OPAQUE_LSP_CACHE_DIR", folder.cache()));
        assert_has(&on_all.stdout, expected);
        assert_eq!(on_all.stdout, on_one.stdout);
    }
}

fn first_core() -> String {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let allowed = status.split_once("Cpus_allowed_list:").unwrap().1.trim_start();
    allowed.chars().take_while(char::is_ascii_digit).collect()
}
