use crate::analysis::Analysis;
use opaque_solver::{DefId, Ty};
pub(crate) fn guard_remark(_: &Analysis<'_>, _: Ty, _: DefId) -> Option<String> {
    None
}
