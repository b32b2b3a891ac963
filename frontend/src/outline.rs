//! Tells an edit to plain functions from one to anything else in a file.
//!
//! No type and no impl can depend on such a function, so only the bodies that name it have read it.

use std::hash::{Hash, Hasher};

use opaque_solver::Symbol;
use ra_ap_span::{AstIdMap, ErasedFileAstId};
use ra_ap_syntax::ast::{self, HasName};
use ra_ap_syntax::{AstNode, NodeOrToken, SyntaxKind, SyntaxNode, WalkEvent};
use rustc_hash::{FxHashMap, FxHasher};

/// The attributes that are no macros, and mean nothing to other items.
const INERT: [&str; 12] = [
    "allow",
    "cfg",
    "cold",
    "deny",
    "deprecated",
    "doc",
    "expect",
    "inline",
    "must_use",
    "test",
    "track_caller",
    "warn",
];

/// A file's tokens, hashed.
pub(crate) struct Outline {
    /// By id, since an edit that gives a function the id of another has changed both.
    functions: FxHashMap<ErasedFileAstId, (Symbol, u64)>,
    /// A plain function can take the id of one of these, and so change the ids of the impls in it.
    other_functions: Vec<ErasedFileAstId>,
    all_else: u64,
}

impl Outline {
    pub(crate) fn of(file: &SyntaxNode, ids: &AstIdMap) -> Outline {
        let (mut functions, mut other_functions) = (FxHashMap::default(), Vec::new());
        let all_else = hash_tokens(file, |node| {
            let Some(function) = ast::Fn::cast(node.clone()) else { return false };
            let id = ids.ast_id(&function).erase();
            let Some(name) = function.name().filter(|_| is_plain(&function)) else {
                other_functions.push(id);
                return false;
            };
            functions.insert(id, (Symbol::new(name.text().trim_start_matches("r#")), hash_tokens(node, |_| false)));
            true
        });
        Outline { functions, other_functions, all_else }
    }

    /// The names of the plain functions that came, went or changed. `None` if anything else did.
    pub(crate) fn changed_functions(&self, other: &Outline) -> Option<Vec<Symbol>> {
        let only_in = |one: &Outline, other: &Outline| {
            let differing = one.functions.iter().filter(|(id, function)| other.functions.get(id) != Some(function));
            Vec::from_iter(differing.map(|(_, &(name, _))| name))
        };
        let mut names = [only_in(self, other), only_in(other, self)].concat();
        names.sort();
        names.dedup();
        (self.all_else == other.all_else && self.other_functions == other.other_functions).then_some(names)
    }
}

/// A free function or an inherent method that no macro sees, no constant can call, and no impl or alias is written in.
fn is_plain(function: &ast::Fn) -> bool {
    let is_inert = |attribute: ast::Attr| attribute.simple_name().is_some_and(|name| INERT.contains(&name.as_str()));
    let is_plain_container = |node: SyntaxNode| match node.kind() {
        SyntaxKind::IMPL => ast::Impl::cast(node).is_some_and(|it| it.for_token().is_none()),
        kind => matches!(
            kind,
            SyntaxKind::ASSOC_ITEM_LIST | SyntaxKind::ITEM_LIST | SyntaxKind::MODULE | SyntaxKind::SOURCE_FILE
        ),
    };
    let items = function.syntax().ancestors().filter(|node| ast::Item::can_cast(node.kind()));
    function.const_token().is_none()
        && function.syntax().ancestors().skip(1).all(is_plain_container)
        && items.flat_map(|item| item.children().filter_map(ast::Attr::cast)).all(is_inert)
        && !function.syntax().descendants().any(|node| matches!(node.kind(), SyntaxKind::IMPL | SyntaxKind::TYPE_ALIAS))
}

/// Documentation counts, since a procedural macro may read it.
fn hash_tokens(root: &SyntaxNode, mut is_set_apart: impl FnMut(&SyntaxNode) -> bool) -> u64 {
    let (mut walk, mut hasher) = (root.preorder_with_tokens(), FxHasher::default());
    let mut is_joint = false;
    while let Some(event) = walk.next() {
        match event {
            WalkEvent::Enter(NodeOrToken::Node(node)) if is_set_apart(&node) => walk.skip_subtree(),
            WalkEvent::Enter(NodeOrToken::Token(token)) => {
                let is_doc = || ast::AstToken::cast(token.clone()).is_some_and(|it: ast::Comment| it.is_doc());
                let counts = !token.kind().is_trivia() || is_doc();
                if counts {
                    // In a macro's arguments `< <` is not `<<`.
                    let is_in_macro = token.parent().is_some_and(|it| it.kind() == SyntaxKind::TOKEN_TREE);
                    (token.text(), is_joint && is_in_macro).hash(&mut hasher);
                }
                is_joint = counts;
            }
            _ => {}
        }
    }
    hasher.finish()
}
