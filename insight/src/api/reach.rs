//! The items that other crates can reach: those that they can name, and those that signatures hand to them.

use std::collections::BTreeMap;

use opaque_frontend::Visibility;
use opaque_solver::{CrateId, DefId, ItemKind, Kind, Predicate, PredicateKind, Ty};
use rustc_hash::FxHashMap;

use crate::analysis::Analysis;
use crate::terms::outward_parts;

/// Stands for the modules of an item that has no public path.
pub(super) const UNNAMEABLE: &str = "_";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct PublicPath {
    pub(super) path: String,
    /// It is `doc(hidden)`: callers can take it, and are told not to.
    pub(super) is_hidden: bool,
}

pub(super) struct Reachable {
    /// Of the items that stand directly in a module. Hidden paths come last.
    pub(super) paths: FxHashMap<DefId, Vec<PublicPath>>,
    /// Those whose type and trait are reached, and whether only by hidden paths.
    pub(super) impls: FxHashMap<DefId, bool>,
}

pub(super) fn reachable(cx: &Analysis<'_>, krate: CrateId) -> Reachable {
    let mut reach = Reachable { paths: FxHashMap::default(), impls: FxHashMap::default() };
    let name = cx.source.crate_info(krate).name;
    let (hidden, shown): (Vec<_>, Vec<_>) = cx.source.exports(krate).into_iter().partition(|it| it.is_hidden);
    let mut waiting_impls = Vec::new();
    let mut crates = Vec::new();
    for (exports, is_hidden) in [(shown, false), (hidden, true)] {
        let public = |path: &[opaque_solver::Symbol]| PublicPath {
            path: Vec::from_iter(path.iter().map(|name| name.as_str())).join("::"),
            is_hidden,
        };
        // An alias names its type too, after the type's own paths.
        let own = exports.iter().map(|it| (it.item, public(&it.path)));
        let aliased = exports.iter().filter_map(|it| Some((aliased_type(cx, it.item)?, public(&it.path))));
        let mut pending: Vec<DefId> = own.chain(aliased).filter_map(|(item, public)| reach.add(item, public)).collect();
        let mut is_new_round = true;
        while is_new_round || !pending.is_empty() {
            while let Some(item) = pending.pop() {
                for found in handed_out_by(cx, item, is_hidden) {
                    if !reach.paths.contains_key(&found) {
                        let path = format!("{name}::{UNNAMEABLE}::{}", cx.name(found));
                        pending.extend(reach.add(found, PublicPath { path, is_hidden }));
                    }
                }
            }
            for owner in reach.paths.keys().map(|&item| cx.program.item(item).krate).chain([krate]) {
                if !crates.contains(&owner) {
                    crates.push(owner);
                    waiting_impls.extend(cx.source.impls_of_crate(owner));
                }
            }
            let is_reached = |&mut it: &mut DefId| {
                let header = cx.program.impl_header(it);
                let named: Vec<_> = local_items_in(cx, &header.args).chain(header.trait_def).collect();
                let mut local = named.into_iter().filter(|&def| cx.is_local(def));
                (is_hidden || !cx.source.is_doc_hidden(it)) && local.all(|def| reach.paths.contains_key(&def))
            };
            pending.extend(waiting_impls.extract_if(.., is_reached));
            reach.impls.extend(pending.iter().map(|&it| (it, is_hidden)));
            is_new_round = false;
        }
    }
    reach
}

fn aliased_type(cx: &Analysis<'_>, item: DefId) -> Option<DefId> {
    let is_alias = cx.program.item(item).kind == ItemKind::TypeAlias;
    match is_alias.then(|| cx.program.declared_type(item))??.kind() {
        Kind::Adt(adt) if cx.is_local(adt) => Some(adt),
        _ => None,
    }
}

/// The members that other crates can use.
pub(super) fn public_members(cx: &Analysis<'_>, container: DefId) -> impl Iterator<Item = DefId> {
    let members = cx.program.members(container).to_vec().into_iter().map(|member| member.def);
    members.filter(|&member| cx.source.visibility(member) == Visibility::Public)
}

/// The local types and traits of which a user of the item can get hold.
fn handed_out_by(cx: &Analysis<'_>, item: DefId, with_hidden: bool) -> Vec<DefId> {
    let is_shown = |&def: &DefId| with_hidden || !cx.source.is_doc_hidden(def);
    let (mut types, mut bounds): (Vec<Ty>, Vec<Predicate>) = Default::default();
    let mut found = Vec::new();
    match cx.program.item(item).kind {
        ItemKind::Adt => {
            let adt = cx.program.adt(item);
            let fields = adt.fields();
            let public = fields.filter(|it| cx.source.visibility(it.def) == Visibility::Public && is_shown(&it.def));
            types.extend(public.map(|field| field.ty));
        }
        kind @ (ItemKind::Trait | ItemKind::Impl) => {
            found.extend(public_members(cx, item).filter(is_shown).flat_map(|it| handed_out_by(cx, it, with_hidden)));
            if kind == ItemKind::Trait {
                bounds.extend(cx.program.super_predicates(item).iter());
            }
        }
        ItemKind::Fn => {
            let signature = cx.program.signature(item);
            // A callback is handed its arguments, so inputs and where-clauses count too.
            types.extend(signature.inputs.into_iter().chain([signature.output]));
            types.extend(cx.program.predicates(item).iter().flat_map(|clause| clause.args));
        }
        _ => types.extend(cx.program.declared_type(item)),
    }
    for &opaque in cx.program.declared_opaques(item).iter() {
        bounds.extend(cx.program.item_bounds(opaque).iter());
    }
    for bound in bounds {
        types.extend(bound.args);
        found.extend(if let PredicateKind::Trait(def) = bound.kind { Some(def) } else { None });
    }
    found.extend(local_items_in(cx, &types));
    found.retain(|def| cx.is_local(*def) && is_shown(def));
    found
}

/// The types, the traits of `dyn` types, and the free aliases of opaques.
fn local_items_in(cx: &Analysis<'_>, types: &[Ty]) -> impl Iterator<Item = DefId> {
    let named = types.iter().flat_map(|&ty| outward_parts(ty)).filter_map(|part| match part.kind() {
        Kind::Adt(def) | Kind::DynTrait(def) => Some(def),
        Kind::Opaque(def) => (cx.origin(def) == opaque_solver::OpaqueOrigin::Alias).then(|| cx.owner(def)),
        _ => None,
    });
    named.filter(|&def| cx.is_local(def))
}

impl Reachable {
    /// Gives the item back if it is new.
    fn add(&mut self, item: DefId, public: PublicPath) -> Option<DefId> {
        let paths = self.paths.entry(item).or_default();
        paths.push(public);
        (paths.len() == 1).then_some(item)
    }
}

pub(super) fn libraries(cx: &Analysis<'_>) -> Vec<(String, CrateId)> {
    let libraries = cx.source.selected_crates().into_iter().filter(|&krate| cx.source.is_library(krate));
    // A library that is compiled twice, for the host and for tests, say, has one API.
    let by_name: BTreeMap<_, _> = libraries.map(|krate| (cx.source.crate_info(krate).name, krate)).collect();
    by_name.into_iter().collect()
}
