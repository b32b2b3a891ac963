//! Finds the lifetimes that the opaques, futures and hidden types of a graph capture.

use opaque_solver::{DefId, Flags, Kind, Lang, Site, Ty};
use rustc_hash::FxHashMap;

use crate::regions::{TypedBody, members};
use crate::{Culprit, Engine, LifetimeCapture, mir};

/// For each lifetime, what captures it, outermost first.
pub(super) type LifetimeCaptures = FxHashMap<Ty, Vec<LifetimeCapture>>;

pub(super) fn find(engine: &Engine<'_>, owner: DefId, graph: &mir::Body, typed: &TypedBody) -> LifetimeCaptures {
    let mut captures = LifetimeCaptures::default();
    for (local, &ty) in graph.locals.iter().zip(&typed.locals) {
        collect(engine, ty, Site { owner, node: local.origin }, &mut captures);
    }
    if let Some((closure, _, node)) = typed.made_by {
        collect(engine, closure, Site { owner, node }, &mut captures);
    }
    for &(opaque, hidden, node) in &typed.hidden {
        add(hidden, LifetimeCapture { culprit: opaque.into(), site: Site { owner, node }, param: None }, &mut captures);
    }
    captures
}

fn collect(engine: &Engine<'_>, ty: Ty, site: Site, captures: &mut LifetimeCaptures) {
    if !ty.has(Flags::REGION_VAR) {
        return;
    }
    ty.visit(Flags::ALIAS | Flags::CLOSURE, |part| match engine.culprit_of(part) {
        Some(culprit @ Culprit::Opaque(def)) => {
            for (arg, param) in part.args().into_iter().zip(engine.program.generics(def).identity()) {
                add(arg, LifetimeCapture { culprit, site, param: Some(param) }, captures);
            }
        }
        Some(culprit @ Culprit::Async(site)) => add(part, LifetimeCapture { culprit, site, param: None }, captures),
        _ if is_future_of_a_callback(engine, part) => {
            add(part, LifetimeCapture { culprit: Culprit::Async(site), site, param: None }, captures)
        }
        _ => {}
    });
}

fn is_future_of_a_callback(engine: &Engine<'_>, ty: Ty) -> bool {
    let Kind::Projection(def) = ty.kind() else { return false };
    [(Lang::AsyncFnMut, "CallRefFuture"), (Lang::AsyncFnOnce, "CallOnceFuture")]
        .into_iter()
        .any(|(family, name)| engine.cx().associated_type(family, name) == Some(def))
}

fn add(ty: Ty, capture: LifetimeCapture, captures: &mut LifetimeCaptures) {
    for region in members(ty).into_iter().filter(|region| region.is_var()) {
        let known = captures.entry(region).or_default();
        known.extend((!known.contains(&capture)).then_some(capture));
    }
}
