//! All that is known of one opaque type, where it is declared or at a use site.

pub(crate) mod auto_traits;
pub(crate) mod closures;
mod layers;

use std::path::PathBuf;

use opaque_solver::{DefId, OpaqueOrigin, Ty};
use opaque_typeck::PANICKED;

use crate::analysis::Analysis;
use crate::hidden::{self, Instance};
use crate::items::{is_in_trait, method_in, opaques_of_file};
use crate::leaks::reliance::Reliance;
use crate::print::{self, phrase};
use crate::terms::gap_in;
use crate::{
    Await, Captures, Hidden, ImplHidden, Link, Opaque, OpaqueKind, Remark, Visibility, captures, coverage, definers,
    difference, futures, prose, size,
};

/// The opaques in `files`, with what their callers in `all_files` rely on.
pub(crate) fn reveal(cx: &Analysis<'_>, files: &[PathBuf], all_files: &[PathBuf], item: Option<&str>) -> Vec<Opaque> {
    let mut opaques: Vec<DefId> = files.iter().flat_map(|file| opaques_of_file(cx, file)).collect();
    opaques.retain(|&opaque| item.is_none_or(|ending| print::path_ends_with(cx, cx.owner(opaque), ending)));
    let reliance = Reliance::in_files(cx, &opaques, all_files);
    let describe = |&def: &DefId| {
        let awaits = cx.guarded(|| awaits(cx, def)).flatten();
        Some(Opaque { awaits, ..opaque(cx, hidden::declaration(cx, def), &reliance)? })
    };
    opaques.iter().filter_map(describe).collect()
}

fn awaits(cx: &Analysis<'_>, opaque: DefId) -> Option<Vec<Await>> {
    let is_async_fn = cx.origin(opaque) == OpaqueOrigin::AsyncFn;
    futures::parts::awaits(cx, *futures::all_in(cx, cx.owner(opaque)).first().filter(|_| is_async_fn)?)
}

pub(crate) fn opaque(cx: &Analysis<'_>, instance: Instance, reliance: &Reliance) -> Option<Opaque> {
    let outline = cx.guarded(|| unchecked(cx, instance))??;
    Some(cx.guarded(|| fill_in(cx, outline.clone(), instance, reliance)).unwrap_or(outline))
}

/// What needs no type checking, and so is still there to tell after a panic.
fn unchecked(cx: &Analysis<'_>, Instance { def, ty, .. }: Instance) -> Option<Opaque> {
    let Link { name: owner, span } = prose::owner_link(cx, def)?;
    Some(Opaque {
        span,
        kind: match cx.origin(def) {
            OpaqueOrigin::Alias => OpaqueKind::TypeAlias,
            OpaqueOrigin::AssociatedType => OpaqueKind::AssociatedType,
            _ if is_in_trait(cx, def) => OpaqueKind::TraitMethod,
            OpaqueOrigin::Return => OpaqueKind::Return,
            OpaqueOrigin::AsyncFn => OpaqueKind::AsyncFn,
        },
        owner,
        declared: print::declared(cx, ty),
        hidden: Hidden::Unknown(Remark::new(PANICKED, None)),
        solver: cx.solver,
        other_solver: None,
        defining_uses: Vec::new(),
        is_body_understood: None,
        layers: Vec::new(),
        closures: Vec::new(),
        impls: Vec::new(),
        captures: Captures::default(),
        auto_traits: Vec::new(),
        size: None,
        awaits: None,
        path: print::item_path(cx, cx.owner(def)),
        visibility: match cx.source.visibility(cx.owner(def)) {
            opaque_frontend::Visibility::Public => Visibility::Public,
            opaque_frontend::Visibility::Private => Visibility::Private,
            _ => Visibility::Restricted,
        },
    })
}

fn fill_in(cx: &Analysis<'_>, outline: Opaque, opaque: Instance, reliance: &Reliance) -> Opaque {
    let Instance { def, within, .. } = opaque;
    let hidden = hidden::of(cx, opaque);
    let known = hidden.filter(|&ty| gap_in(ty).is_none());
    let bodies = definers::bodies(cx, def);
    let lists_impls = is_in_trait(cx, def) && (hidden.is_none() || opaque == hidden::declaration(cx, def));
    Opaque {
        hidden: hidden::text(cx, hidden),
        other_solver: difference::summary(cx, def),
        defining_uses: if lists_impls {
            definers::uses(cx, def)
        } else {
            definers::located(cx, definers::uses_in_bodies(cx, def))
        },
        is_body_understood: (!bodies.is_empty())
            .then(|| bodies.iter().all(|&body| coverage::is_understood(cx, cx.solver, body))),
        layers: known.map(|ty| layers::of(cx, ty, within)).unwrap_or_default(),
        closures: known.map(|ty| closures::in_type(cx, ty)).unwrap_or_default(),
        impls: if lists_impls { impls(cx, def) } else { Vec::new() },
        captures: captures::describe(cx, def),
        auto_traits: if known.is_some() { auto_traits::of(cx, opaque.ty, within, reliance) } else { Vec::new() },
        size: known.and_then(|ty| cx.guarded(|| size::of(cx, ty, within))),
        ..outline
    }
}

fn impls(cx: &Analysis<'_>, opaque: DefId) -> Vec<ImplHidden> {
    let describe = |(impl_def, returned): (DefId, Ty)| {
        let within = method_in(cx, impl_def, opaque).unwrap_or(impl_def);
        let name = phrase(cx, cx.program.impl_header(impl_def).args[0]);
        let hidden = cx.as_opaque(returned).and_then(|def| hidden::of(cx, Instance { def, ty: returned, within }));
        let self_type = Link { name, span: cx.item_span(within)? };
        Some(ImplHidden { self_type, hidden: hidden::text(cx, hidden.or(Some(returned))) })
    };
    let mut impls: Vec<_> = cx.engine(opaque).implementations(opaque).into_iter().filter_map(describe).collect();
    impls.sort_by_cached_key(|listed| listed.self_type.span.order());
    impls
}
