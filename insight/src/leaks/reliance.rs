//! Callers that need an auto trait which an opaque has, but does not promise.
//!
//! Only the bodies that mention the opaque's function or alias by name are checked for it.

use std::path::{Path, PathBuf};

use opaque_solver::{DefId, Site};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Span;
use crate::analysis::Analysis;
use crate::words::{occurrences, words};

/// How many callers a hover checks.
const NEAREST_CALLERS: usize = 12;

#[derive(Default)]
pub struct Reliance {
    /// By opaque and auto trait.
    sites: FxHashMap<(DefId, DefId), Vec<Site>>,
}

impl Reliance {
    /// Of every caller in `files`.
    pub(crate) fn in_files(cx: &Analysis<'_>, opaques: &[DefId], files: &[PathBuf]) -> Reliance {
        let names: FxHashSet<&str> = opaques.iter().map(|&def| cx.program.item(cx.owner(def)).name.as_str()).collect();
        let callers = files.iter().flat_map(|file| {
            let text = cx.text(file).unwrap_or_default();
            items_at(
                cx,
                file.clone(),
                words(&text).filter(|(_, word)| names.contains(word)).map(|(at, _)| at).collect(),
            )
        });
        Reliance::of(cx, callers)
    }

    /// Of the first few callers in the crate of the file `here`, that file first.
    pub fn near(cx: &Analysis<'_>, opaque: DefId, here: &Path) -> Reliance {
        if !cx.is_local(opaque) {
            return Reliance::default();
        }
        let name = cx.program.item(cx.owner(opaque)).name.as_str();
        let is_member = cx.program.item(cx.owner(opaque)).parent.is_some();
        let krate = cx.source.crates_of_file(here).into_iter().take(1);
        let others = krate.flat_map(|krate| cx.source.files_of_crate(krate)).filter(|file| file != here);
        let callers = [here.to_owned()].into_iter().chain(others).flat_map(|file| {
            let text = cx.text(&file).unwrap_or_default();
            let uses = occurrences(&text, name).filter(|&at| !is_member || may_name_a_member(&text, at, name));
            items_at(cx, file, uses.collect())
        });
        Reliance::of(cx, callers.take(NEAREST_CALLERS))
    }

    fn of(cx: &Analysis<'_>, callers: impl Iterator<Item = DefId>) -> Reliance {
        let mut reliance = Reliance::default();
        for caller in callers {
            for leak in cx.guarded(|| cx.engine(caller).summary(caller)).iter().flat_map(|it| &it.leaks_relied_on) {
                reliance.sites.entry((leak.opaque, leak.auto_trait)).or_default().push(leak.site);
            }
        }
        reliance
    }

    pub fn on(&self, cx: &Analysis<'_>, opaque: DefId, auto_trait: DefId) -> Vec<Span> {
        let sites = self.sites.get(&(opaque, auto_trait)).into_iter().flatten();
        let mut spans: Vec<Span> = sites.filter_map(|&site| cx.span(site)).collect();
        spans.sort_by_cached_key(Span::order);
        spans.dedup();
        spans
    }
}

/// Lazy, as finding an item costs much more than finding a word.
fn items_at(cx: &Analysis<'_>, file: PathBuf, offsets: Vec<usize>) -> impl Iterator<Item = DefId> {
    let text = cx.text(&file).unwrap_or_default();
    let uses = offsets.into_iter().filter(move |&offset| !text[..offset].ends_with("fn "));
    let mut last = None;
    uses.filter_map(move |offset| cx.source.item_at(&file, offset))
        .filter(move |&item| last.replace(item) != Some(item))
}

/// A variable or a field of the same name is no caller.
fn may_name_a_member(text: &str, at: usize, name: &str) -> bool {
    let (before, after) = (text[..at].trim_end(), text[at + name.len()..].trim_start());
    before.ends_with("::") || (before.ends_with('.') && after.starts_with(['(', ':']))
}
