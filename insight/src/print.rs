//! Types and goals as text, spelled as rustc spells them.

#[macro_use]
mod doc;

mod bounds;
mod names;
mod paths;
mod types;
mod writer;

use opaque_solver::{DefId, ItemKind, Predicate, Ty};

use self::writer::{Style, write, write_short};
pub use self::writer::{member_name, phrase};
use crate::analysis::Analysis;
use crate::items::{container, path_segments};
use crate::{Link, TypeText, spans};

/// The column at which a type for reading wraps.
const WIDTH: usize = 80;

pub(crate) fn type_text(cx: &Analysis<'_>, ty: Ty) -> TypeText {
    let block = write(cx, Style::Block, &[ty], |writer| writer.ty(ty));
    let link = |&def: &DefId| Some(Link { name: cx.name(def), span: spans::openable(cx, def)? });
    TypeText {
        exact: exact(cx, ty),
        pretty: block.value.wrapped(WIDTH),
        is_cut_short: block.is_cut_short,
        links: block.named.iter().filter_map(link).collect(),
    }
}

pub(crate) fn exact(cx: &Analysis<'_>, ty: Ty) -> String {
    write(cx, Style::Exact, &[ty], |writer| writer.ty(ty)).value.on_one_line()
}

/// Two types for one sentence, with enough of each to tell them apart.
pub(crate) fn contrast(cx: &Analysis<'_>, a: Ty, b: Ty) -> (String, String) {
    let both = |style| {
        let (a, b) = write(cx, style, &[a, b], |writer| (writer.ty(a), writer.ty(b))).value;
        (a.on_one_line(), b.on_one_line())
    };
    Some(both(Style::Phrase)).filter(|(a, b)| a != b).unwrap_or_else(|| both(Style::Exact))
}

/// An opaque as `impl Bounds`, even when an alias gives it a name.
pub(crate) fn declared(cx: &Analysis<'_>, opaque: Ty) -> String {
    write(cx, Style::Block, &[opaque], |writer| writer.impl_trait(opaque)).value.on_one_line()
}

/// `T: Trait<U>`, `<T as Trait>::Name == U` or `T: 'a`.
pub(crate) fn goal(cx: &Analysis<'_>, goal: Predicate) -> String {
    write(cx, Style::Phrase, &goal.args, |writer| writer.predicate(goal)).value.on_one_line()
}

/// What a goal asks of its self type: `Trait<U>`.
pub(crate) fn bound(cx: &Analysis<'_>, goal: Predicate) -> String {
    write(cx, Style::Phrase, &goal.args, |writer| writer.bound_of(goal)).value.on_one_line()
}

/// `impl<T> Trait<i32> for T`
pub(crate) fn impl_header(cx: &Analysis<'_>, impl_def: DefId) -> String {
    write(cx, Style::Phrase, &[], |writer| writer.impl_header(impl_def)).value.on_one_line()
}

/// `FnMut(&str) -> bool` for a closure, `Future<Output = u8>` for an async block.
pub(crate) fn call_signature(cx: &Analysis<'_>, closure: Ty) -> String {
    write(cx, Style::Block, &[closure], |writer| writer.call_signature(closure)).value.on_one_line()
}

/// Whole, and with the short names of items, so that it stays the same when they move.
pub(crate) fn stable_type(cx: &Analysis<'_>, ty: Ty) -> String {
    write_short(cx, &[ty], |writer| writer.ty(ty)).on_one_line()
}

pub(crate) fn stable_goal(cx: &Analysis<'_>, goal: Predicate) -> String {
    write_short(cx, &goal.args, |writer| writer.predicate(goal)).on_one_line()
}

pub(crate) fn stable_bound(cx: &Analysis<'_>, goal: Predicate) -> String {
    write_short(cx, &goal.args, |writer| writer.bound_of(goal)).on_one_line()
}

/// The traits of an opaque, each with its associated types.
pub(crate) fn stable_bounds(cx: &Analysis<'_>, opaque: Ty) -> impl Iterator<Item = String> {
    write_short(cx, &[opaque], |writer| writer.traits_of(opaque)).into_iter().map(|doc| doc.on_one_line())
}

/// Whether even [`exact`] leaves parts of it out.
pub(crate) fn is_too_large_to_spell(cx: &Analysis<'_>, ty: Ty) -> bool {
    write(cx, Style::Exact, &[ty], |writer| writer.ty(ty)).is_cut_short
}

/// How code in `item` can write the type, if it can.
pub fn code(cx: &Analysis<'_>, ty: Ty, item: DefId) -> Option<String> {
    let written = write(cx, Style::Code(item), &[ty], |writer| writer.ty(ty));
    (written.is_code && !written.is_cut_short).then(|| written.value.on_one_line())
}

/// Whether an item's path ends with these segments. A method may also be asked for by its type's own path.
pub(crate) fn path_ends_with(cx: &Analysis<'_>, item: DefId, ending: &str) -> bool {
    let self_ty = container(cx, item, ItemKind::Impl).and_then(|it| cx.program.impl_header(it).args[0].def());
    let through_type = self_ty.map(|def| format!("{}::{}", path_segments(cx, def).join("::"), cx.name(item)));
    let ending = format!("::{}", ending.trim_start_matches("crate::"));
    [item_path(cx, item)].into_iter().chain(through_type).any(|path| format!("::{path}").ends_with(&ending))
}

/// From the crate on, with the type or trait of a member.
pub fn item_path(cx: &Analysis<'_>, def: DefId) -> String {
    let modules = cx.source.module_path(def);
    Vec::from_iter(modules.iter().map(ToString::to_string).chain([member_name(cx, def)])).join("::")
}
