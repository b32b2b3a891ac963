//! The size of the cache folder.

use std::fs::{self, File};

use crate::support::{Finished, Folder, assert_has};

#[test]
fn a_run_deletes_what_is_over_the_limit_and_doctor_gives_the_size() {
    let folder = Folder::package(&[("src/lib.rs", "")]).with_own_cache();
    let stale = ["targets/gone-00000000000000a1", "revisions/00000000000000a2"].map(|it| folder.cache().join(it));
    for entry in &stale {
        fs::create_dir_all(entry).unwrap();
        File::create(entry.join("large")).unwrap().set_len(30 << 20).unwrap();
    }
    let run = |verb: &str| {
        Finished::running(folder.command().env("OPAQUE_LSP_CACHE_LIMIT", "20").args([verb, "--embedded-std"]))
    };
    assert_has(run("doctor").stdout, "60 MiB of at most 20");
    assert_eq!(run("check").status, 0);
    assert_eq!(stale.map(|it| it.exists()), [false, false]);
    assert!(folder.cache().join("targets").read_dir().unwrap().next().is_some());
}
