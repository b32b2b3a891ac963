//! A [`Writer`] turns terms into a [`Doc`](super::doc::Doc). It is run again with less depth while the result is too
//! large, and once more with longer names if two items in it share a name.

use opaque_frontend::Location;
use opaque_solver::{DefId, Flags, ItemKind, Kind, Region, Site, Symbol, Ty};

use super::names::Qualified;
use crate::analysis::Analysis;
use crate::terms::parts;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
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

pub(super) struct Written<T> {
    pub(super) value: T,
    pub(super) is_cut_short: bool,
    pub(super) is_code: bool,
    pub(super) named: Vec<DefId>,
}

pub(super) struct Writer<'a, 'db> {
    pub(super) cx: &'a Analysis<'db>,
    pub(super) style: Style,
    pub(super) qualified: &'a Qualified,
    /// The items named so far, outermost first.
    pub(super) named: Vec<DefId>,
    /// Whether all that was written so far can stand in source code.
    pub(super) is_code: bool,
    pub(super) depth_left: usize,
    pub(super) written: usize,
    pub(super) is_cut_short: bool,
    pub(super) free_lifetimes: Vec<Symbol>,
    /// For each binder entered, the index and name of its lifetimes.
    pub(super) binders: Vec<Vec<(u32, Symbol)>>,
}

impl<'a, 'db> Writer<'a, 'db> {
    fn new(cx: &'a Analysis<'db>, style: Style, depth: usize, qualified: &'a Qualified, terms: &[Ty]) -> Self {
        let lifetime_name = |ty: Ty| match ty.kind() {
            Kind::Region(Region::Param(param)) => Some(param.name),
            _ => None,
        };
        Writer {
            cx,
            style,
            qualified,
            named: Vec::new(),
            is_code: true,
            depth_left: depth,
            written: 0,
            is_cut_short: false,
            free_lifetimes: parts(terms, Flags::REGION_PARAM).filter_map(lifetime_name).collect(),
            binders: Vec::new(),
        }
    }

    pub(super) fn is_within_budget(&self) -> bool {
        self.written <= self.style.budget()
    }

    fn finish<T>(self, value: T) -> Written<T> {
        Written { value, is_cut_short: self.is_cut_short, is_code: self.is_code, named: self.named }
    }
}

/// `terms` are those that `write` will meet: the names of their lifetimes are not free for a `for<..>`.
pub(super) fn write<T>(
    cx: &Analysis<'_>,
    style: Style,
    terms: &[Ty],
    write: impl Fn(&mut Writer<'_, '_>) -> T,
) -> Written<T> {
    let attempt = |depth: usize, qualified: &Qualified| {
        let mut writer = Writer::new(cx, style, depth, qualified, terms);
        let value = write(&mut writer);
        (writer.is_within_budget(), writer.finish(value))
    };
    let short = Qualified::default();
    let mut depth = style.budget();
    let (fits, mut written) = attempt(depth, &short);
    if !fits {
        let depths: Vec<usize> = (1..depth).collect();
        depth = depths.partition_point(|&depth| attempt(depth, &short).0).max(1);
        written = attempt(depth, &short).1;
    }
    let qualified = Qualified::where_ambiguous(cx, &written.named);
    if qualified.is_empty() { written } else { attempt(depth, &qualified).1 }
}

pub(super) fn write_short<T>(cx: &Analysis<'_>, terms: &[Ty], write: impl Fn(&mut Writer<'_, '_>) -> T) -> T {
    let style = Style::Exact;
    write(&mut Writer::new(cx, style, style.budget(), &Qualified::default(), terms))
}

pub fn phrase(cx: &Analysis<'_>, ty: Ty) -> String {
    write(cx, Style::Phrase, &[ty], |writer| writer.ty(ty)).value.on_one_line()
}

/// With the type or trait that it is a member of: `words`, `Parser::tokens`.
pub fn member_name(cx: &Analysis<'_>, def: DefId) -> String {
    let item = cx.program.item(def);
    match item.parent.map(|parent| (parent, cx.program.item(parent).kind)) {
        Some((parent, ItemKind::Trait)) => format!("{}::{}", cx.name(parent), item.name),
        Some((parent, ItemKind::Impl)) => {
            let self_ty = cx.program.impl_header(parent).args[0];
            match self_ty.kind() {
                Kind::Adt(adt) => format!("{}::{}", cx.name(adt), item.name),
                _ => format!("<{}>::{}", phrase(cx, self_ty), item.name),
            }
        }
        _ => item.name.to_string(),
    }
}

/// Of a closure or async block: `src/a.rs:8:25`, or without the folder `a.rs:8:25`, and in another crate
/// `tokio/a.rs:8:25`.
pub(super) fn position(cx: &Analysis<'_>, site: Site, with_folder: bool) -> String {
    let Some(Location { path, range, .. }) = cx.source.closure_head(site) else {
        return member_name(cx, site.owner);
    };
    let (line, column) = cx.lines(&path).position(range.start);
    let components: Vec<_> = path.iter().map(|component| component.to_string_lossy()).collect();
    let shown = match path.strip_prefix(cx.folder) {
        _ if !with_folder => 1,
        Ok(relative) => relative.iter().count(),
        // A dependency's file is shown from its package's folder on.
        Err(_) => components.iter().rev().position(|name| name == "src").map_or(1, |inside| inside + 2),
    };
    let file = components[components.len().saturating_sub(shown)..].join("/");
    let krate = cx.program.item(site.owner).krate;
    match with_folder || cx.source.selected_crates().contains(&krate) {
        true => format!("{file}:{line}:{column}"),
        false => format!("{}/{file}:{line}:{column}", cx.source.crate_info(krate).name),
    }
}
