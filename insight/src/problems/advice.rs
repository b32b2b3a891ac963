//! What people do about a problem for which no edit is safe.

use opaque_solver::{DefId, Kind, Lang, PredicateKind, Ty};
use opaque_typeck::{LeakStep, Problem, ProblemKind, Via};

use crate::Remark;
use crate::analysis::Analysis;
use crate::items::{holds, inherits, is_std_type, own_bounds};
use crate::leaks::{self, leak_paths};

const GUARDS: &[&str] = &["MutexGuard", "RwLockReadGuard", "RwLockWriteGuard"];

pub(super) fn for_problem(cx: &Analysis<'_>, problem: &Problem, item: DefId) -> Vec<Remark> {
    let is_an_iterator = || problem.culprit.opaque().is_some_and(|it| is_iterator(cx, cx.identity(it), item));
    let mut advice: Vec<String> = match problem.kind {
        ProblemKind::Recursive | ProblemKind::WouldContainItself { .. } if is_an_iterator() => {
            vec!["collect the items of the recursive call into a `Vec`, or return a `Box<dyn Iterator>`".into()]
        }
        ProblemKind::Mismatch { expected, found, outside_defining_scope: false }
            if [expected, found].into_iter().all(|ty| is_iterator(cx, ty, item)) =>
        {
            vec!["to give them one type, collect each iterator into a `Vec`, or box each as a `dyn Iterator`".into()]
        }
        _ => leak_paths(problem).into_iter().filter_map(|path| for_leak(cx, path, item)).collect(),
    };
    advice.dedup();
    advice.into_iter().map(|text| Remark::new(text, None)).collect()
}

fn for_leak(cx: &Analysis<'_>, path: &[LeakStep], item: DefId) -> Option<String> {
    let last = path.last().filter(|step| cx.is_lang(step.lacks, &[Lang::Send, Lang::Sync]))?;
    let passes = |names: &[&str]| path.iter().any(|step| is_std_type(cx, step.ty, names));
    let held =
        path.iter().rfind(|step| matches!(step.via, Via::HeldAcrossAwait { .. }) && leaks::awaited(cx, step).is_none());
    Some(if passes(GUARDS) {
        "end the guard's life before the `.await` with a block, for `drop` is not enough; \
         if the lock must be held meanwhile, use an async mutex"
            .into()
    } else if passes(&["Rc"]) {
        "use `Arc` in place of `Rc`, and `Mutex` in place of any `RefCell` inside it".into()
    } else if passes(&["RefCell", "Cell", "Ref", "RefMut"]) {
        "use a `Mutex` or an atomic in place of the cell".into()
    } else if held.is_some_and(|step| is_iterator(cx, step.ty, item)) {
        "collect the iterator into a `Vec` before the `.await`".into()
    } else if last.ty.kind() == Kind::Dyn {
        format!("add `+ {}` where the `dyn` type is written", cx.name(last.lacks))
    } else {
        held.filter(|_| !last.ty.is_alias() && !matches!(last.ty.kind(), Kind::Param(_)))?;
        "use the value in a block that ends before the `.await`".into()
    })
}

fn is_iterator(cx: &Analysis<'_>, ty: Ty, item: DefId) -> bool {
    let Some(iterator) = cx.program.lang_item(Lang::Iterator) else { return false };
    let declares_it =
        || own_bounds(cx, ty).any(|it| matches!(it.kind, PredicateKind::Trait(def) if inherits(cx, def, iterator)));
    if cx.as_opaque(ty).is_some() { declares_it() } else { holds(cx, ty, iterator, item) }
}
