//! What people do about a problem for which no edit is safe.

use opaque_solver::{DefId, Kind, Lang, Predicate, PredicateKind, Ty};
use opaque_typeck::{LeakStep, Problem, ProblemKind, Via};

use crate::Remark;
use crate::analysis::Analysis;
use crate::items::{holds, inherits, own_bounds};
use crate::leaks::{self, leak_paths};
use crate::spans::is_generated;

/// Any crate of the standard library.
const STD: &str = "std";

const END_THE_GUARD: &str = "end the guard's life before the `.await` with a block, for `drop` is not enough; \
                             if the lock must be held meanwhile, use an async mutex";
const AWAIT_FIRST: &str = "await the value in a `let` of its own, before the macro that formats it";
const INSTRUMENT: &str = "a span that stays entered over an `.await` also takes in the work of other tasks; \
                          attach it with `.instrument(span)` or `#[instrument]`";

/// What to do about a library's type that keeps a future from being `Send` or `Sync`. The first row that fits is taken.
const NOT_SENDABLE: &[(&str, &[&str], &str)] = &[
    ("tracing", &["Entered", "EnteredSpan"], INSTRUMENT),
    ("tracing_core", &["ValueSet", "Value"], AWAIT_FIRST),
    (STD, &["Arguments", "Argument"], AWAIT_FIRST),
    (STD, &["MutexGuard", "RwLockReadGuard", "RwLockWriteGuard"], END_THE_GUARD),
    ("lock_api", &["MutexGuard", "RwLockReadGuard", "RwLockWriteGuard", "MappedMutexGuard"], END_THE_GUARD),
    ("rand", &["ThreadRng"], "draw the numbers before the `.await`, or seed a `StdRng`, which is `Send`"),
    (STD, &["Rc"], "use `Arc` in place of `Rc`, and `Mutex` in place of any `RefCell` inside it"),
    (STD, &["RefCell", "Cell", "Ref", "RefMut"], "use a `Mutex` or an atomic in place of the cell"),
];

/// The traits of streams, whose types a `for` loop does not take.
const STREAMS: &[(&str, &str)] = &[("futures_core", "Stream"), (STD, "AsyncIterator")];

/// Whether the value is there to last over the await, so that ending it sooner would defeat it.
pub fn must_span_the_await(cx: &Analysis<'_>, path: &[LeakStep]) -> bool {
    listed_advice(cx, path) == Some(INSTRUMENT)
}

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
        ProblemKind::UnmetBound { leaf, .. } if is_stream_as_iterator(cx, leaf, item) => {
            vec![
                "a stream is no iterator: pin it, and take its items with `while let Some(item) = stream.next().await`"
                    .into(),
            ]
        }
        ProblemKind::AutoTraitFails { goal, auto_trait, .. }
            if goal.self_ty().kind() == Kind::Dyn && cx.is_lang(auto_trait, &[Lang::Unpin]) =>
        {
            vec!["keep it in a `Pin<Box<dyn ..>>`, which `Box::pin` or `Box::into_pin` makes".into()]
        }
        _ => leak_paths(problem).into_iter().filter_map(|path| for_leak(cx, path, item)).collect(),
    };
    advice.dedup();
    advice.into_iter().map(|text| Remark::new(text, None)).collect()
}

fn for_leak(cx: &Analysis<'_>, path: &[LeakStep], item: DefId) -> Option<String> {
    let last = path.last().filter(|step| cx.is_lang(step.lacks, &[Lang::Send, Lang::Sync]))?;
    let held =
        path.iter().rfind(|step| matches!(step.via, Via::HeldAcrossAwait { .. }) && leaks::awaited(cx, step).is_none());
    let is_in_a_macro = |step: &LeakStep| match step.via {
        Via::HeldAcrossAwait { name: None, site, await_site } => {
            is_generated(cx, site) && !is_generated(cx, await_site)
        }
        _ => false,
    };
    Some(if let Some(advice) = listed_advice(cx, path) {
        advice.into()
    } else if held.is_some_and(is_in_a_macro) {
        "the macro keeps its earlier arguments while this one is awaited: await it in a `let` of its own first".into()
    } else if held.is_some_and(|step| is_iterator(cx, step.ty, item)) {
        "collect the iterator into a `Vec` before the `.await`".into()
    } else if last.ty.kind() == Kind::Dyn {
        format!("add `+ {}` where the `dyn` type is written", cx.name(last.lacks))
    } else {
        held.filter(|_| !last.ty.is_alias() && !matches!(last.ty.kind(), Kind::Param(_)))?;
        "use the value in a block that ends before the `.await`".into()
    })
}

fn listed_advice(cx: &Analysis<'_>, path: &[LeakStep]) -> Option<&'static str> {
    let named = |ty: Ty| if ty.kind() == Kind::Dyn { ty.args().get(1)?.def() } else { ty.def() };
    let passed = Vec::from_iter(path.iter().filter_map(|step| named(step.ty)));
    let mut rows = NOT_SENDABLE.iter();
    rows.find(|(krate, names, _)| passed.iter().any(|&def| is_among(cx, def, krate, names))).map(|row| row.2)
}

fn is_among(cx: &Analysis<'_>, def: DefId, krate: &str, names: &[&str]) -> bool {
    let item = cx.program.item(def);
    let is_its_crate = || {
        let info = cx.source.crate_info(item.krate);
        if krate == STD { info.is_std } else { info.name == krate }
    };
    names.contains(&item.name.as_str()) && is_its_crate()
}

fn is_stream_as_iterator(cx: &Analysis<'_>, goal: Predicate, item: DefId) -> bool {
    let is_stream = |&(krate, name): &(&str, &str)| {
        let mut traits = cx.source.traits_named(cx.program.item(item).krate, name).into_iter();
        traits.any(|def| is_among(cx, def, krate, &[name]) && holds(cx, goal.self_ty(), def, item))
    };
    matches!(goal.kind, PredicateKind::Trait(def) if cx.is_lang(def, &[Lang::Iterator]))
        && STREAMS.iter().any(is_stream)
}

fn is_iterator(cx: &Analysis<'_>, ty: Ty, item: DefId) -> bool {
    let Some(iterator) = cx.program.lang_item(Lang::Iterator) else { return false };
    let declares_it =
        || own_bounds(cx, ty).any(|it| matches!(it.kind, PredicateKind::Trait(def) if inherits(cx, def, iterator)));
    if cx.as_opaque(ty).is_some() { declares_it() } else { holds(cx, ty, iterator, item) }
}
