//! Types and goals as text, spelled as rustc spells them.
//!
//! A [`Writer`] turns terms into a [`Doc`]. It is run again with less depth while the result is too large, and once
//! more with longer names if two items in it share a name.

/// A sequence of texts and docs.
macro_rules! docs {
    ($($part:expr),* $(,)?) => { $crate::print::Doc::Sequence(vec![$($crate::print::Doc::from($part)),*]) };
}

mod bounds;
mod doc;
mod names;
mod types;

use opaque_solver::{DefId, Predicate, Ty};

use self::doc::Doc;
use self::types::Writer;
use crate::analysis::Analysis;
use crate::{Link, TypeText};

/// The column at which a type for reading wraps.
const WIDTH: usize = 80;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    /// All that rustc would write.
    Exact,
    /// A block to read: no folders in positions, no `'static` that goes without saying.
    Block,
    /// As `Block`, but short enough for the middle of a sentence.
    Phrase,
    /// Source code for the signature or body of this item.
    Code(DefId),
}

impl Style {
    /// How many types and lifetimes are written before the deepest are left out.
    fn budget(self) -> usize {
        match self {
            Style::Exact => 5000,
            Style::Block | Style::Code(_) => 120,
            Style::Phrase => 24,
        }
    }
}

struct Written<T> {
    value: T,
    is_cut_short: bool,
    is_code: bool,
    named: Vec<DefId>,
}

impl Analysis<'_> {
    pub(crate) fn type_text(&self, ty: Ty) -> TypeText {
        let block = self.write(Style::Block, &[ty], |writer| writer.ty(ty));
        let link = |&def: &DefId| Some(Link { name: self.name(def), span: self.openable_span(def)? });
        TypeText {
            exact: self.exact(ty),
            pretty: block.value.wrapped(WIDTH),
            is_cut_short: block.is_cut_short,
            links: block.named.iter().filter_map(link).collect(),
        }
    }

    pub(crate) fn exact(&self, ty: Ty) -> String {
        self.write(Style::Exact, &[ty], |writer| writer.ty(ty)).value.on_one_line()
    }

    pub fn phrase(&self, ty: Ty) -> String {
        self.write(Style::Phrase, &[ty], |writer| writer.ty(ty)).value.on_one_line()
    }

    /// Two types for one sentence, with enough of each to tell them apart.
    pub(crate) fn contrast(&self, a: Ty, b: Ty) -> (String, String) {
        let both = |style| {
            let (a, b) = self.write(style, &[a, b], |writer| (writer.ty(a), writer.ty(b))).value;
            (a.on_one_line(), b.on_one_line())
        };
        Some(both(Style::Phrase)).filter(|(a, b)| a != b).unwrap_or_else(|| both(Style::Exact))
    }

    /// An opaque as `impl Bounds`, even when an alias gives it a name.
    pub(crate) fn declared(&self, opaque: Ty) -> String {
        self.write(Style::Block, &[opaque], |writer| writer.impl_trait(opaque)).value.on_one_line()
    }

    /// `T: Trait<U>`, `<T as Trait>::Name == U` or `T: 'a`.
    pub(crate) fn goal(&self, goal: Predicate) -> String {
        self.write(Style::Phrase, &goal.args, |writer| writer.predicate(goal)).value.on_one_line()
    }

    /// What a goal asks of its self type: `Trait<U>`.
    pub(crate) fn bound(&self, goal: Predicate) -> String {
        self.write(Style::Phrase, &goal.args, |writer| writer.bound_of(goal)).value.on_one_line()
    }

    /// `impl<T> Trait<i32> for T`
    pub(crate) fn impl_header(&self, impl_def: DefId) -> String {
        self.write(Style::Phrase, &[], |writer| writer.impl_header(impl_def)).value.on_one_line()
    }

    /// `FnMut(&str) -> bool` for a closure, `Future<Output = u8>` for an async block.
    pub(crate) fn call_signature(&self, closure: Ty) -> String {
        self.write(Style::Block, &[closure], |writer| writer.call_signature(closure)).value.on_one_line()
    }

    /// Whole, and with the short names of items, so that it stays the same when they move.
    pub(crate) fn stable_type(&self, ty: Ty) -> String {
        self.write_short(&[ty], |writer| writer.ty(ty)).on_one_line()
    }

    pub(crate) fn stable_goal(&self, goal: Predicate) -> String {
        self.write_short(&goal.args, |writer| writer.predicate(goal)).on_one_line()
    }

    pub(crate) fn stable_bound(&self, goal: Predicate) -> String {
        self.write_short(&goal.args, |writer| writer.bound_of(goal)).on_one_line()
    }

    /// The traits of an opaque, each with its associated types.
    pub(crate) fn stable_bounds(&self, opaque: Ty) -> impl Iterator<Item = String> {
        self.write_short(&[opaque], |writer| writer.traits_of(opaque)).into_iter().map(|doc| doc.on_one_line())
    }

    fn write_short<T>(&self, terms: &[Ty], write: impl Fn(&mut Writer<'_, '_>) -> T) -> T {
        let style = Style::Exact;
        write(&mut Writer::new(self, style, style.budget(), &names::Qualified::default(), terms))
    }

    /// Whether even [`Self::exact`] leaves parts of it out.
    pub(crate) fn is_too_large_to_spell(&self, ty: Ty) -> bool {
        self.write(Style::Exact, &[ty], |writer| writer.ty(ty)).is_cut_short
    }

    /// How code in `item` can write the type, if it can.
    pub fn code(&self, ty: Ty, item: DefId) -> Option<String> {
        let written = self.write(Style::Code(item), &[ty], |writer| writer.ty(ty));
        (written.is_code && !written.is_cut_short).then(|| written.value.on_one_line())
    }

    /// `terms` are those that `write` will meet: the names of their lifetimes are not free for a `for<..>`.
    fn write<T>(&self, style: Style, terms: &[Ty], write: impl Fn(&mut Writer<'_, '_>) -> T) -> Written<T> {
        let attempt = |depth: usize, qualified: &names::Qualified| {
            let mut writer = Writer::new(self, style, depth, qualified, terms);
            let value = write(&mut writer);
            (writer.is_within_budget(), writer.finish(value))
        };
        let short = names::Qualified::default();
        let mut depth = style.budget();
        let (fits, mut written) = attempt(depth, &short);
        if !fits {
            let depths: Vec<usize> = (1..depth).collect();
            depth = depths.partition_point(|&depth| attempt(depth, &short).0).max(1);
            written = attempt(depth, &short).1;
        }
        let qualified = names::Qualified::where_ambiguous(self, &written.named);
        if qualified.is_empty() { written } else { attempt(depth, &qualified).1 }
    }
}
