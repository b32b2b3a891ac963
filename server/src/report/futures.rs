//! Futures as a list, as trees of awaits, as JSON, and as a page with a chart.

use std::collections::HashSet;
use std::fmt::Write;

use opaque_insight::{Future, FuturePart, FutureState, Futures, Size, Span};
use serde_json::{Value, json};
use termtree::Tree;

use super::json::{array, awaits, placed, size, state, why_no_size};
use super::{Locator, bytes, count};

/// A file of the chart, which the VS Code extension shows too.
macro_rules! asset {
    ($name:literal) => {
        include_str!(concat!("../../../editors/vscode/media/future/", $name))
    };
}

pub fn list(futures: &Futures, locator: &Locator<'_>) -> String {
    let mut text = format!("{:>9}  {:>6}  future\n", "bytes", "awaits");
    for future in &futures.listed {
        let (size, why) = match (&future.size, future.least_bytes) {
            (Size::Known { bytes, .. }, _) => (bytes.to_string(), String::new()),
            (Size::DependsOn(param), Some(least)) => (format!("{least}+"), format!(", which depends on `{param}`")),
            (Size::DependsOn(param), None) => ("?".to_owned(), format!(", which depends on `{param}`")),
            (Size::Unknown(why), _) => ("?".to_owned(), format!(", unknown because {}", why.text)),
        };
        let awaits = future.awaits.as_ref().map_or("?".to_owned(), |all| all.len().to_string());
        let place = locator.of(future.named_at.first().unwrap_or(&future.span));
        _ = writeln!(text, "{size:>9}  {awaits:>6}  {}{why}  {place}", future.title);
    }
    text + &format!("\n{}; `--item NAME` shows what one holds\n", count(futures.listed.len(), "future"))
}

pub fn trees(futures: &Futures, locator: &Locator<'_>) -> String {
    let mut drawing = Drawing { futures, locator, shown: HashSet::new() };
    let roots = futures.listed.iter().filter_map(|future| future.node);
    Vec::from_iter(roots.map(|node| drawing.future(node).to_string())).join("\n")
}

struct Drawing<'a> {
    futures: &'a Futures,
    locator: &'a Locator<'a>,
    shown: HashSet<usize>,
}

impl Drawing<'_> {
    fn future(&mut self, index: usize) -> Tree<String> {
        let node = &self.futures.nodes[index];
        let size = node.bytes.map_or("size unknown".to_owned(), bytes);
        let why = node.unknown.as_ref().map(|why| format!(" ({why})")).unwrap_or_default();
        let line = self.line(format!("{}: {size}{why}, depth {}", node.title, node.depth), node.span.as_ref());
        match self.shown.insert(index) {
            true => Tree::new(line).with_leaves(node.states.iter().map(|state| self.state(state))),
            false => Tree::new(format!("{line}  (shown above)")),
        }
    }

    /// Values of less than a tenth are counted together, unless a future is in them.
    fn state(&mut self, state: &FutureState) -> Tree<String> {
        let is_small = |part: &&FuturePart| {
            part.nodes.is_empty() && part.bytes.zip(state.bytes).is_some_and(|(own, all)| own * 10 < all)
        };
        let (small, large): (Vec<_>, Vec<_>) = state.parts.iter().partition(is_small);
        let holding = state.bytes.map(|held| format!(", holding {}", bytes(held))).unwrap_or_default();
        let mut tree = Tree::new(self.line(format!("{}{holding}", state.what.text), state.what.span.as_ref()));
        tree.extend(large.into_iter().map(|part| self.part(part)));
        match small[..] {
            [] => {}
            [only] => _ = tree.push(self.part(only)),
            _ => {
                let sum: u64 = small.iter().filter_map(|part| part.bytes).sum();
                tree.push(format!("{} smaller values: {}", small.len(), bytes(sum)));
            }
        }
        tree
    }

    fn part(&mut self, part: &FuturePart) -> Tree<String> {
        match part.nodes[..] {
            [only] if part.ty.is_none() && self.futures.nodes[only].bytes == part.bytes => self.future(only),
            _ => {
                let line = super::facts::part(part).plain(|span| self.locator.of(span).to_string());
                Tree::new(line).with_leaves(part.nodes.iter().map(|&node| self.future(node)))
            }
        }
    }

    fn line(&self, text: String, place: Option<&Span>) -> String {
        place.map_or(text.clone(), |span| format!("{text} ({})", self.locator.of(span)))
    }
}

pub fn json(futures: &Futures, locator: &Locator<'_>) -> Value {
    let future = |future: &Future| {
        let fields = json!({
            "kind": future.kind,
            "owner": future.owner,
            "path": future.path,
            "title": future.title,
            "named_at": array(&future.named_at, |span| placed(Some(span), locator, json!({}))),
            "size": size(&future.size, locator),
            "size_unknown": why_no_size(&future.size, locator),
            "least_bytes": future.size.bytes().or(future.least_bytes),
            "awaits": future.awaits.as_ref().map(|all| awaits(all, locator)),
            "node": future.node,
        });
        placed(Some(&future.span), locator, fields)
    };
    json!({ "futures": array(&futures.listed, future), "nodes": nodes(futures, &|span| json!(locator.of(span))) })
}

/// What the chart is drawn from. `locate` spells a place, which the command line and the protocol do differently.
pub fn tree_json(futures: &Futures, locate: &dyn Fn(&Span) -> Value) -> Value {
    let roots = Vec::from_iter(futures.listed.iter().filter_map(|future| future.node));
    json!({ "roots": roots, "nodes": nodes(futures, locate) })
}

fn nodes(futures: &Futures, locate: &dyn Fn(&Span) -> Value) -> Value {
    array(&futures.nodes, |node| {
        json!({
            "text": node.title,
            "location": node.span.as_ref().map(locate),
            "bytes": node.bytes,
            "unknown": node.unknown,
            "depth": node.depth,
            "local": node.is_local,
            "states": array(&node.states, |each| state(each, locate)),
        })
    })
}

pub fn page(futures: &Futures, locator: &Locator<'_>) -> String {
    // With no `<` in it, nothing in the data can end its element.
    let data = tree_json(futures, &|span| json!(locator.of(span))).to_string().replace('<', "\\u003c");
    format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Futures</title>
<style>{}</style>
<body>
<script type="application/json" id="data">{data}</script>
<!-- d3-hierarchy: {} -->
<script>{}</script>
<script>{}</script>
</body>
</html>
"#,
        asset!("chart.css"),
        asset!("d3-hierarchy.LICENSE"),
        asset!("d3-hierarchy.min.js"),
        asset!("chart.js"),
    )
}
