//! Each type that a reachable function or alias gives its callers, under the paths by which they call it.

use opaque_solver::{Args, CrateId, DefId, Flags, ItemKind, Kind, Param, Region, Ty};
use rustc_hash::FxHashMap;

use super::reach::{self, PublicPath, Reachable};
use crate::analysis::Analysis;
use crate::items::{container, is_left_to_impls, path_segments};
use crate::print;

/// Ends the path of what a trait's method returns in the impls that keep its body.
pub(super) const DEFAULT_BODY: &str = " (default body)";

#[derive(Clone)]
pub(super) struct Subject {
    /// Hidden ones come last.
    pub(super) paths: Vec<PublicPath>,
    /// The function or alias.
    pub(super) owner: DefId,
    /// For the parameters of `owner`. They are its own, unless an impl keeps a trait's default body.
    pub(super) args: Args,
    /// The impl that `owner` is called through.
    pub(super) through: Option<DefId>,
    /// The item whose where-clauses hold.
    pub(super) within: DefId,
    pub(super) ty: Ty,
    /// `None` for a returned type that has a name. It is not listed, but may have been an opaque before.
    pub(super) opaque: Option<DefId>,
}

impl Subject {
    pub(super) fn path(&self) -> &str {
        &self.paths[0].path
    }

    pub(super) fn is_listed(&self) -> bool {
        self.opaque.is_some() && !self.paths[0].is_hidden
    }

    fn with_suffix(mut self, suffix: &str) -> Subject {
        self.paths.iter_mut().for_each(|public| public.path += suffix);
        self
    }
}

/// Sorted by path.
pub(super) fn of_crate(cx: &Analysis<'_>, krate: CrateId) -> Vec<Subject> {
    let reach = reach::reachable(cx, krate);
    let mut subjects = Vec::new();
    for (&item, paths) in &reach.paths {
        match cx.program.item(item).kind {
            ItemKind::Fn | ItemKind::TypeAlias => subjects.extend(of_item(cx, item, paths.clone(), None)),
            ItemKind::Trait => subjects.extend(of_members(cx, item, paths, None)),
            _ => {}
        }
    }
    for (&impl_def, &is_hidden) in &reach.impls {
        let paths = paths_of_impl(cx, impl_def, is_hidden, &reach);
        subjects.extend(of_members(cx, impl_def, &paths, Some(impl_def)));
    }
    disambiguate(cx, &mut subjects);
    subjects.sort_by(|one, other| one.path().cmp(other.path()));
    subjects
}

fn of_members(cx: &Analysis<'_>, container: DefId, paths: &[PublicPath], through: Option<DefId>) -> Vec<Subject> {
    let mut members: Vec<DefId> = reach::public_members(cx, container).collect();
    let implemented = through.and_then(|it| cx.program.impl_header(it).trait_def);
    let of_trait = implemented.map(|def| cx.program.members(def)).unwrap_or_default();
    let is_kept = |&def: &DefId| {
        !cx.program.declared_opaques(def).is_empty() && members.iter().all(|&own| cx.name(own) != cx.name(def))
    };
    members.extend(Vec::from_iter(of_trait.iter().map(|member| member.def).filter(is_kept)));
    let of_member = |member: DefId| {
        let name = cx.program.item(member).name;
        let declared = of_trait.iter().filter(|it| it.name == name).map(|it| it.def);
        let is_hidden = declared.chain([member]).any(|def| cx.source.is_doc_hidden(def));
        let public =
            |it: &PublicPath| PublicPath { path: format!("{}::{name}", it.path), is_hidden: it.is_hidden || is_hidden };
        of_item(cx, member, paths.iter().map(public).collect(), through)
    };
    members.into_iter().flat_map(of_member).collect()
}

fn of_item(cx: &Analysis<'_>, owner: DefId, paths: Vec<PublicPath>, through: Option<DefId>) -> Vec<Subject> {
    let whole = match cx.program.item(owner).kind {
        ItemKind::Fn => Some(cx.program.signature(owner).output),
        ItemKind::TypeAlias => cx.program.declared_type(owner),
        _ => None,
    };
    let Some(whole) = whole else { return Vec::new() };
    let is_in_trait = container(cx, owner, ItemKind::Trait).is_some();
    let heir = through.filter(|_| is_in_trait);
    let args = heir.map_or_else(|| cx.program.generics(owner).identity(), |it| args_in_impl(cx, owner, it));
    let named =
        Subject { paths, owner, args, through, within: heir.unwrap_or(owner), ty: whole.subst(&args), opaque: None };

    let opaques = cx.program.declared_opaques(owner);
    let has_name = opaques.first().is_none_or(|&first| whole.def() != Some(first));
    let mut subjects = Vec::from_iter(has_name.then(|| named.clone()));
    for (nth, &opaque) in (usize::from(has_name)..).zip(opaques.iter()) {
        let suffix = if nth == 0 { String::new() } else { format!(" #{nth}") };
        let subject = |ty: Ty| Subject { ty, opaque: Some(opaque), ..named.clone() }.with_suffix(&suffix);
        let of_body = subject(cx.identity(opaque).subst(&args));
        if is_in_trait && heir.is_none() {
            subjects.push(subject(Ty::new(Kind::Projection(opaque), args)));
            subjects.extend((!is_left_to_impls(cx, opaque)).then(|| of_body.with_suffix(DEFAULT_BODY)));
        } else {
            subjects.push(of_body);
        }
    }
    subjects
}

/// The impl's arguments for the trait, then the method's own parameters, numbered after the impl's.
fn args_in_impl(cx: &Analysis<'_>, method: DefId, impl_def: DefId) -> Args {
    let generics = cx.program.generics(method);
    let first = cx.program.generics(impl_def).params.len() as u32;
    let own = (first..).zip(&generics.params[generics.parent_count..]).map(|(index, declared)| {
        let param = Param { index, name: declared.name };
        if declared.is_lifetime() { Ty::from(Region::Param(param)) } else { Kind::Param(param).into() }
    });
    cx.program.impl_header(impl_def).args.into_iter().chain(own).collect()
}

/// `shop::Cart`, `shop::Cart<u8>` or `<shop::Cart as shop::Checkout>`.
fn paths_of_impl(cx: &Analysis<'_>, impl_def: DefId, is_hidden: bool, reach: &Reachable) -> Vec<PublicPath> {
    let header = cx.program.impl_header(impl_def);
    let anonymous = |ty: Ty| ty.erase_regions().replace(Flags::TYPE_PARAM, &mut blank_parameter);
    let args = header.args.map(anonymous);
    let spelled = |def: Option<DefId>, args: &[Ty], otherwise: String| match def.and_then(|it| reach.paths.get(&it)) {
        Some(paths) => {
            let types = args.iter().filter(|arg| !arg.is_region());
            let list = Vec::from_iter(types.clone().map(|&arg| print::stable_type(cx, arg))).join(", ");
            let is_general = types.clone().all(|arg| arg.kind() == Kind::Hole);
            let list = if is_general { String::new() } else { format!("<{list}>") };
            paths.iter().map(|it| PublicPath { path: format!("{}{list}", it.path), ..*it }).collect()
        }
        None => vec![PublicPath { path: otherwise, is_hidden: false }],
    };
    let adt = if let Kind::Adt(def) = args[0].kind() { Some(def) } else { None };
    let types = spelled(adt, &args[0].args(), print::stable_type(cx, args[0]));
    let mut paths: Vec<PublicPath> = match header.trait_def {
        Some(def) => {
            let traits = spelled(
                Some(def),
                &args[1..],
                print::stable_bound(cx, opaque_solver::Predicate::implements(def, args)),
            );
            let pair = |ty: &PublicPath, it: &PublicPath| PublicPath {
                path: format!("<{} as {}>", ty.path, it.path),
                is_hidden: ty.is_hidden || it.is_hidden,
            };
            types.iter().flat_map(|ty| traits.iter().map(|it| pair(ty, it))).collect()
        }
        None if adt.is_some() => types,
        None => types.iter().map(|it| PublicPath { path: format!("<{}>", it.path), ..*it }).collect(),
    };
    paths.iter_mut().for_each(|public| public.is_hidden |= is_hidden);
    paths.sort_by_key(|public| public.is_hidden);
    paths
}

/// Types that cannot be named, and those of other crates, go by their short names, which two may share. And an
/// alias may lead to a method of another impl than its own.
fn disambiguate(cx: &Analysis<'_>, subjects: &mut [Subject]) {
    let definition = |subject: &Subject| {
        let header = subject.through.map(|it| cx.program.impl_header(it));
        let named = header.iter().flat_map(|it| it.args.into_iter().filter_map(|ty| ty.def()).chain(it.trait_def));
        (Vec::from_iter(named.map(|def| path_segments(cx, def))), path_segments(cx, subject.owner))
    };
    subjects.sort_by_cached_key(|subject| (!subject.is_listed(), definition(subject)));
    let mut uses: FxHashMap<String, usize> = FxHashMap::default();
    for public in subjects.iter_mut().flat_map(|subject| &mut subject.paths) {
        let nth = uses.entry(public.path.clone()).or_default();
        *nth += 1;
        if *nth > 1 {
            public.path += &format!(" (namesake {nth})");
        }
    }
}

fn blank_parameter(part: Ty) -> Option<Ty> {
    matches!(part.kind(), Kind::Param(_)).then(|| Kind::Hole.into())
}
