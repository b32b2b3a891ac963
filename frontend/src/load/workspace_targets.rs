//! The targets of a workspace, whether or not they are loaded.

use opaque_project::{Cargo, MemberTarget};

use super::Project;

impl Project {
    pub fn workspace_targets(&self) -> Vec<MemberTarget> {
        self.loaded.setup.cargo.as_ref().map(Cargo::member_targets).unwrap_or_default()
    }
}
