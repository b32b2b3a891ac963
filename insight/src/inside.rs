//! The list of a project's futures, and the tree of what is inside each.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use opaque_solver::{DefId, Ty};
use opaque_typeck::AwaitPoint;
use rustc_hash::FxHashMap;

use crate::analysis::Analysis;
use crate::futures::parts::{self, Part};
use crate::futures::{self, FutureOf};
use crate::print::{self, member_name};
use crate::size::{self, budget};
use crate::{Future, FutureNode, FuturePart, FutureState, Futures, Remark, Size, spans};

/// How many futures the trees of one list have, and how deep one goes.
const MAX_NODES: usize = 20_000;
const MAX_DEPTH: usize = 1_000;

/// Which futures to list.
#[derive(Clone, Copy, Default)]
pub struct FutureQuery<'a> {
    /// Only those written in the items whose path ends with these segments.
    pub item: Option<&'a str>,
    pub with_trees: bool,
}

/// Those written in `files`, and the instances that are named there.
pub(crate) fn list(cx: &Analysis<'_>, files: &[PathBuf], query: FutureQuery<'_>) -> Futures {
    let is_wanted = |function| query.item.is_none_or(|ending| is_named(cx, function, ending));
    let of_item = |item: DefId| {
        let named = cx.engine(item).instances_named(item, |_| true).into_iter().filter(|it| is_wanted(it.function));
        let written = if is_wanted(item) { futures::written_in(cx, item) } else { Vec::new() };
        Vec::from_iter(written.into_iter().chain(named.flat_map(|it| futures::of_instance(cx, it))))
    };
    let items = files.iter().flat_map(|file| cx.source.items_of_file(file));
    described(cx, items.flat_map(|item| cx.guarded(|| of_item(item)).unwrap_or_default()), query.with_trees)
}

/// The future that the cursor names, or else the innermost one around it, with its tree.
pub(crate) fn at(cx: &Analysis<'_>, path: &Path, offset: usize) -> Futures {
    let named = || {
        let opaque_frontend::Target::Node(site) = cx.source.pointed_at(path, offset)?.target else { return None };
        let ty = *cx.engine(site.owner).checked_body(site.owner).types.get(&site.node)?;
        Some(futures::behind(cx, ty, site.owner).first()?.0)
    };
    let around = || {
        let written = futures::written_in(cx, cx.source.item_at(path, offset)?);
        let is_around = |it: &&FutureOf| cx.span(it.site).is_some_and(|span| span.touches(&(offset..offset)));
        written.iter().rfind(is_around).or(written.first()).copied()
    };
    described(cx, named().or_else(around).into_iter(), true)
}

/// The lists of several files as one, the largest future first. An instance that several name is there once.
pub(crate) fn joined(lists: impl IntoIterator<Item = Futures>) -> Futures {
    let (mut all, mut index_of) = (Futures::default(), FxHashMap::default());
    for Futures { listed, mut nodes } in lists {
        let offset = all.nodes.len();
        let parts = nodes.iter_mut().flat_map(|it| &mut it.states).flat_map(|it| &mut it.parts);
        parts.flat_map(|it| &mut it.nodes).for_each(|index| *index += offset);
        all.nodes.extend(nodes);
        for future in listed {
            let key = (future.span.clone(), future.path.clone(), future.title.clone(), future.size.bytes());
            let index = *index_of.entry(key).or_insert(all.listed.len());
            match all.listed.get_mut(index) {
                Some(known) => known.named_at.extend(future.named_at),
                None => all.listed.push(Future { node: future.node.map(|it| it + offset), ..future }),
            }
        }
    }
    all.listed.sort_by_cached_key(|it| (Reverse(it.size.bytes().or(it.least_bytes)), it.span.order()));
    all
}

fn is_named(cx: &Analysis<'_>, function: DefId, ending: &str) -> bool {
    cx.program.has_body(function) && print::path_ends_with(cx, function, ending)
}

fn described(cx: &Analysis<'_>, futures: impl Iterator<Item = FutureOf>, with_trees: bool) -> Futures {
    let mut trees = Trees { cx, nodes: Vec::new(), index_of: FxHashMap::default() };
    let mut describe = |future: FutureOf| {
        let (site, size) = (future.site, size::of(cx, future.ty, future.within));
        Some(Future {
            span: futures::span(cx, site)?,
            kind: futures::kind(cx, site),
            owner: member_name(cx, site.owner),
            path: print::item_path(cx, site.owner),
            title: futures::title(cx, future),
            named_at: Vec::from_iter(future.instance.and_then(|it| spans::focus(cx, it.site))),
            least_bytes: budget::least_bytes(cx, future).filter(|_| size.bytes().is_none()),
            size,
            awaits: parts::awaits(cx, future),
            node: with_trees.then(|| trees.add(future, 0)),
        })
    };
    let listed = futures.filter_map(|future| cx.guarded(|| describe(future))?).collect();
    Futures { listed, nodes: trees.nodes }
}

struct Trees<'a, 'db> {
    cx: &'a Analysis<'db>,
    nodes: Vec<FutureNode>,
    index_of: FxHashMap<Ty, usize>,
}

impl Trees<'_, '_> {
    /// A future that is inside many others has one node.
    fn add(&mut self, future: FutureOf, level: usize) -> usize {
        let (cx, index) = (self.cx, *self.index_of.entry(future.ty.erase_regions()).or_insert(self.nodes.len()));
        if index < self.nodes.len() {
            return index;
        }
        let (site, engine) = (future.site, cx.engine(future.within));
        let unknown = engine.size_of(future.ty, future.within).is_err().then(|| size::of(cx, future.ty, future.within));
        self.nodes.push(FutureNode {
            title: futures::title(cx, future),
            span: parts::openable(cx, site, futures::span(cx, site)),
            bytes: future.bytes(cx),
            unknown: unknown.and_then(|size| match size {
                Size::DependsOn(param) => Some(format!("it depends on `{param}`")),
                Size::Unknown(why) => Some(why.text),
                Size::Known { .. } => None,
            }),
            is_local: cx.is_local(site.owner),
            ..FutureNode::default()
        });
        if level >= MAX_DEPTH || self.nodes.len() >= MAX_NODES {
            self.nodes[index].unknown = Some("the tree is too large to follow further".to_owned());
        } else {
            self.nodes[index].states = self.states(future, level);
        }
        let inner = self.nodes[index].states.iter().flat_map(|it| &it.parts).flat_map(|it| &it.nodes);
        self.nodes[index].depth = 1 + inner.map(|&it| self.nodes[it].depth).max().unwrap_or(0);
        index
    }

    fn states(&mut self, future: FutureOf, level: usize) -> Vec<FutureState> {
        let (cx, written) = (self.cx, future.as_written(self.cx));
        let Ok(contents) = written.contents(cx) else { return Vec::new() };
        let mut state = |point: Option<AwaitPoint>| {
            let mut all = parts::at(cx, &contents, point.as_ref());
            all.extend(parts::added_by_macro(cx, future, written));
            all.sort_by_key(|part| Reverse(part.least_bytes));
            FutureState {
                what: point.map_or(Remark::new("never awaits", None), |it| parts::what_is_awaited(cx, &it)),
                bytes: all.iter().map(|part| part.bytes).sum(),
                parts: all.iter().map(|part| self.part(written, part, level)).collect(),
            }
        };
        let states = Vec::from_iter(contents.awaits().map(Some).map(&mut state));
        if states.is_empty() { vec![state(None)] } else { states }
    }

    fn part(&mut self, holder: FutureOf, part: &Part, level: usize) -> FuturePart {
        let cx = self.cx;
        let inside = part.values.iter().filter(|it| !it.is_moved).flat_map(|value| holder.inside(cx, value.ty));
        FuturePart { nodes: inside.map(|inner| self.add(inner, level + 1)).collect(), ..part.described(cx) }
    }
}
