//! A crate as plain data, before it is in the database.

use std::collections::BTreeMap;
use std::path::PathBuf;

use opaque_project::Compiler;
use ra_ap_base_db::{CrateBuilderId, CrateOrigin, FileId};
use ra_ap_span::Edition;

/// All that makes a crate. Equal descriptions are one crate, whichever selection they come from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Description {
    pub(super) name: String,
    pub(super) root: FileId,
    pub(super) edition: Edition,
    pub(super) origin: CrateOrigin,
    /// Each as `rustc --print cfg` spells it.
    pub(super) cfg: Vec<String>,
    pub(super) env: BTreeMap<String, String>,
    pub(crate) compiler: Compiler,
    pub(super) dependencies: Vec<Dependency>,
    pub(super) is_proc_macro: bool,
    /// Other crates can depend on it for its items.
    pub(crate) is_library: bool,
    /// Where its proc macros run.
    pub(super) folder: PathBuf,
    /// Why it may lack items and impls.
    pub(crate) gap: Option<String>,
    /// Its build script has not run, so `cfg` may be incomplete.
    pub(crate) lacks_script_output: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Dependency {
    pub(super) name: String,
    pub(super) id: CrateBuilderId,
    /// It can be named without `extern crate`.
    pub(super) is_in_prelude: bool,
    pub(super) is_std: bool,
}
