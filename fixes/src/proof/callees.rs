//! A bound on an impl can turn a call away from that impl without an error: method lookup goes on, through `Deref` or a
//! borrow, to another type's. So each body that may use an edited impl must call the same functions as before.

use opaque_insight::terms::written_parts;
use opaque_insight::{Analysis, print};
use opaque_solver::{DefId, Ty};

/// The functions that a body names, with their generic arguments, in words that an edit elsewhere leaves equal.
#[derive(PartialEq, Eq)]
pub(crate) struct Callees(Vec<Vec<String>>);

impl Callees {
    pub(crate) fn of(cx: &Analysis<'_>, item: DefId) -> Callees {
        let word = |part: Ty| match part.def() {
            Some(def) => print::item_path(cx, def),
            None if part.closure_site().is_some() => "closure".to_owned(),
            None => format!("{:?}", part.kind()),
        };
        let callees = cx.engine(item).items_used(item).into_iter();
        Callees(callees.map(|callee| written_parts(callee).map(word).collect()).collect())
    }
}
