//! The levels that attributes give to the lints of other tools.

use std::iter;

use opaque_solver::Site;
use ra_ap_syntax::{SyntaxKind, SyntaxNode};

use super::locate::{item_syntax, node_syntax};
use super::ranges::module_syntax;
use crate::Snapshot;

impl Snapshot<'_> {
    /// Whether the nearest attribute that names one of Clippy's `lints` allows it. `None` if none names one.
    pub fn clippy_allows(&self, site: Site, lints: &[&str]) -> Option<bool> {
        let db = self.db;
        let own = node_syntax(db, site).unwrap_or_else(|| item_syntax(db, site.owner));
        let modules = iter::successors(Some(db.def(site.owner).module(db)), |&it| it.def_map(db).containing_module(it));
        let around = own.ancestors_with_macros(db).chain(modules.flat_map(|module| module_syntax(db, module)));
        let mut attributes = around.flat_map(|node| node.value.children()).filter(|it| it.kind() == SyntaxKind::ATTR);
        attributes.find_map(|attribute| allows(&attribute, lints))
    }
}

fn allows(attribute: &SyntaxNode, lints: &[&str]) -> Option<bool> {
    let tokens = attribute.descendants_with_tokens().filter_map(|part| part.into_token());
    let words = Vec::from_iter(tokens.filter(|it| it.kind().is_any_identifier()).map(|it| it.text().to_owned()));
    let named = words.windows(2).position(|pair| pair[0] == "clippy" && lints.contains(&pair[1].as_str()))?;
    words[..named].iter().rev().find_map(|word| match word.as_str() {
        "allow" | "expect" => Some(true),
        "warn" | "deny" | "forbid" => Some(false),
        _ => None,
    })
}
