//! The items that an edit may break, found by following names through the text.
//!
//! An item passes an edit on to those that name it if its signature is involved, or if it has a hidden type.

use std::path::{Path, PathBuf};

use opaque_solver::{DefId, Flags, ItemKind, Kind, Ty};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Span;
use crate::analysis::Analysis;
use crate::items::container;
use crate::terms::{parts, written_parts};
use crate::words::{occurrences, words};

/// How many mentions are followed for an editor. A common name leads to most of a workspace, and so to its evicted syntax.
const MOST_PLACES: usize = 100;

/// An item, and the place in it that is edited or that names what is.
pub struct Dependent {
    pub item: DefId,
    pub(crate) path: PathBuf,
}

/// What may have changed behind a name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Changed {
    HiddenTypes,
    Signature,
}

type Names = FxHashMap<String, Changed>;

/// The edited items and their dependents in the selected crates, nearest first.
pub fn of(cx: &Analysis<'_>, edited: &[Span]) -> Vec<Dependent> {
    if edited.is_empty() { Vec::new() } else { follow(cx, edited, usize::MAX).0 }
}

/// The files to check first after an edit, nearest first. The rest follow in any case, so it need not find them all.
pub(crate) fn files(cx: &Analysis<'_>, edited: &[Span]) -> Vec<PathBuf> {
    let ((dependents, unfollowed), mut seen) = (follow(cx, edited, MOST_PLACES), FxHashSet::default());
    dependents.into_iter().map(|it| it.path).chain(unfollowed).filter(|path| seen.insert(path.clone())).collect()
}

/// Also gives the files of the places that it did not follow.
fn follow(cx: &Analysis<'_>, edited: &[Span], mut most_places: usize) -> (Vec<Dependent>, Vec<PathBuf>) {
    let files = selected_files(cx);
    let ends = |span: &Span| [span.range.start, span.range.end].map(|offset| (span.path.clone(), offset, None));
    let mut places: Vec<(PathBuf, usize, Option<Changed>)> = edited.iter().flat_map(ends).collect();
    let (mut dependents, mut seen, mut followed) = (Vec::new(), FxHashSet::default(), Names::default());
    while !places.is_empty() {
        let Some(left) = most_places.checked_sub(places.len()) else {
            return (dependents, places.into_iter().map(|(path, ..)| path).collect());
        };
        most_places = left;
        let mut next = Names::default();
        for (path, offset, named) in places {
            cx.program.unwind_if_cancelled();
            let here = cx.source.items_made_at(&path, offset);
            let Some(&item) = here.first() else {
                let names = renamed_at(cx, &path, offset).into_iter().chain(macro_before(cx, &path, offset));
                next.extend(names.filter_map(|name| Some(name).zip(named)));
                continue;
            };
            let changed = cx.guarded(|| passes_on(cx, item, offset, named, &followed)).flatten();
            next.extend(changed.into_iter().flat_map(|it| names_of(cx, item).into_iter().map(move |name| (name, it))));
            let items = here.into_iter().flat_map(|it| checked_with(cx, it));
            dependents.extend(items.filter(|&it| seen.insert(it)).map(|item| Dependent { item, path: path.clone() }));
        }
        next.retain(|name, changed| followed.get(name).is_none_or(|earlier| earlier < changed));
        followed.extend(next.clone());
        places = files.iter().flat_map(|file| mentions(cx, file, &next)).collect();
    }
    (dependents, Vec::new())
}

/// The items of the selected crates that have the name of `def` in their text.
pub fn items_naming(cx: &Analysis<'_>, def: DefId) -> Vec<DefId> {
    let names = Names::from_iter([(cx.name(def), Changed::Signature)]);
    let places = selected_files(cx).into_iter().flat_map(|file| mentions(cx, &file, &names));
    let mut seen = FxHashSet::default();
    places.filter_map(|(path, offset, _)| cx.source.item_at(&path, offset)).filter(|&it| seen.insert(it)).collect()
}

fn selected_files(cx: &Analysis<'_>) -> Vec<PathBuf> {
    let mut files: Vec<_> =
        cx.source.selected_crates().into_iter().flat_map(|it| cx.source.files_of_crate(it)).collect();
    files.sort();
    files.dedup();
    files
}

fn mentions(cx: &Analysis<'_>, file: &Path, names: &Names) -> Vec<(PathBuf, usize, Option<Changed>)> {
    // Searching for a few names is much quicker than splitting the text.
    const FEW: usize = 8;
    let text = cx.text(file).unwrap_or_default();
    let mut found = Vec::new();
    if names.len() > FEW {
        found.extend(words(&text).filter_map(|(at, word)| Some((at, *names.get(word)?))));
    } else {
        found.extend(names.iter().flat_map(|(name, &changed)| occurrences(&text, name).map(move |at| (at, changed))));
        found.sort_unstable();
    }
    found.into_iter().map(|(at, changed)| (file.to_owned(), at, Some(changed))).collect()
}

/// The new name in `use name as new`.
fn renamed_at(cx: &Analysis<'_>, path: &Path, offset: usize) -> Option<String> {
    let text = cx.text(path)?;
    let line = text.get(offset..)?.lines().next()?;
    let mut following = words(line).map(|(_, word)| word).skip(1);
    (following.next()? == "as").then_some(following.next()?.to_owned())
}

/// The last `macro_rules!` before a place that is in no item, and so may be in its rules.
fn macro_before(cx: &Analysis<'_>, path: &Path, offset: usize) -> Option<String> {
    let text = cx.text(path)?;
    let start = occurrences(text.get(..offset)?, "macro_rules").last()?;
    words(&text[start..offset]).nth(1).map(|(_, name)| name.to_owned())
}

/// An item with its members. The bounds of an associated type are checked with its impl.
fn checked_with(cx: &Analysis<'_>, item: DefId) -> Vec<DefId> {
    let of_type = container(cx, item, ItemKind::Impl).filter(|_| cx.program.item(item).kind == ItemKind::TypeAlias);
    [item].into_iter().chain(cx.program.members(item).iter().map(|member| member.def)).chain(of_type).collect()
}

/// `named` tells of the name at `offset`, and is `None` where the edit itself is.
fn passes_on(
    cx: &Analysis<'_>,
    item: DefId,
    offset: usize,
    named: Option<Changed>,
    followed: &Names,
) -> Option<Changed> {
    let header = cx.source.header(item);
    if header.as_ref().and_then(|it| it.block.as_ref()).is_none_or(|block| !block.contains(&offset)) {
        // Most of these are other functions of the same name.
        let is_own_name = named.is_some() && cx.item_span(item).is_some_and(|it| it.range.start == offset);
        return (!is_own_name).then_some(Changed::Signature);
    }
    let has_hidden_type = !cx.engine(item).definable(item).is_empty();
    let holds_a_changed_opaque = || {
        let types: Vec<_> = cx.engine(item).checked_body(item).types.values().copied().collect();
        let is_changed = |def| cx.is_opaque(def) && followed.contains_key(&cx.name(cx.owner(def)));
        let returns_one = |def| cx.program.declared_opaques(def).iter().any(|&it| is_changed(it));
        let mut all = types.iter().copied().chain(parts(&types, Flags::ALIAS));
        all.any(|ty| if let Kind::FnDef(def) = ty.kind() { returns_one(def) } else { ty.def().is_some_and(is_changed) })
    };
    (has_hidden_type && (named != Some(Changed::HiddenTypes) || holds_a_changed_opaque()))
        .then_some(Changed::HiddenTypes)
}

/// The names by which other code reaches what an item declares or defines.
fn names_of(cx: &Analysis<'_>, item: DefId) -> Vec<String> {
    let defined = cx.engine(item).definable(item).into_iter().map(|opaque| cx.owner(opaque));
    let own = if cx.program.item(item).kind == ItemKind::Impl { ways_to_impl(cx, item) } else { vec![item] };
    own.into_iter().chain(defined).map(|def| cx.name(def)).filter(|name| !name.is_empty()).collect()
}

/// An impl is reached through the project's types in its header. One that has none is reached through its trait.
fn ways_to_impl(cx: &Analysis<'_>, impl_def: DefId) -> Vec<DefId> {
    let header = cx.program.impl_header(impl_def);
    let named = header.args.into_iter().flat_map(written_parts).filter_map(Ty::def);
    let local = Vec::from_iter(named.filter(|&def| cx.is_local(def)));
    if !local.is_empty() {
        return local;
    }
    let members = cx.program.members(header.trait_def.unwrap_or(impl_def));
    header.trait_def.into_iter().chain(members.iter().map(|member| member.def)).collect()
}
