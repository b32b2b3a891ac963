//! The shape of code as it stands in its file, before any macro has rewritten it. Edits are made against this.

use std::ops::Range;
use std::path::PathBuf;

use opaque_solver::{DefId, Site};
use ra_ap_syntax::ast::{self, HasGenericParams, HasName, HasTypeBounds};
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxNode, T, TextRange, TextSize, WalkEvent};

use crate::{Location, Snapshot};

/// All of a function, impl, trait or associated type that comes before its body.
#[derive(Clone, Debug)]
pub struct Header {
    pub path: PathBuf,
    /// Up to the where-clause.
    pub whole: Range<usize>,
    pub async_keyword: Option<Range<usize>>,
    /// With its angle brackets. Empty, and at its place, if there is none.
    pub generics: Range<usize>,
    pub params: Vec<Bounded>,
    /// The type of each of a function's inputs, `self` included. An impl has one: its trait and type.
    pub inputs: Vec<Input>,
    /// After the arrow.
    pub output: Option<Range<usize>>,
    /// Those of a trait or an associated type.
    pub bounds: Vec<Range<usize>>,
    pub where_clause: Option<Range<usize>>,
    pub predicates: Vec<Bounded>,
    pub block: Option<Range<usize>>,
}

/// `T: A + B`, or `impl A + B` with the keyword as its subject.
#[derive(Clone, Debug)]
pub struct Bounded {
    pub whole: Range<usize>,
    pub subject: Range<usize>,
    pub bounds: Vec<Range<usize>>,
}

#[derive(Clone, Debug)]
pub struct Input {
    pub whole: Range<usize>,
    /// Each `'_`, and the empty range after each `&` that has no lifetime.
    pub elided_lifetimes: Vec<Range<usize>>,
    /// Outermost first.
    pub impl_traits: Vec<Bounded>,
}

#[derive(Clone, Debug)]
pub struct WrittenStatement {
    pub whole: Range<usize>,
    pub kind: StatementKind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum StatementKind {
    Let { pattern: Range<usize>, value: Option<Range<usize>>, has_else: bool },
    Item,
    Expr,
    Tail,
}

impl Snapshot<'_> {
    /// `None` for an item that a macro made, or that stands in a macro's arguments.
    pub fn header(&self, def: DefId) -> Option<Header> {
        let name = self.locate(Site::item(def))?;
        let item = self.written_node(def, &name)?.ancestors().find_map(ast::Item::cast)?;
        let generic = ast::AnyHasGenericParams::cast(item.syntax().clone())?;
        let function = ast::Fn::cast(item.syntax().clone());
        let keyword = ast::Impl::cast(item.syntax().clone()).and_then(|it| it.impl_token());
        let own_name = ast::AnyHasName::cast(item.syntax().clone()).and_then(|it| it.name());
        let before_generics = own_name.map(|it| range(&it)).or(keyword.map(|it| it.text_range().into()))?;
        if !(name.range.start..=name.range.end).contains(&before_generics.end) {
            return None;
        }
        let is_code = |part: &ra_ap_syntax::SyntaxElement| !part.kind().is_trivia() && part.kind() != SyntaxKind::ATTR;
        let ends_header = |kind| {
            use SyntaxKind::{ASSOC_ITEM_LIST, BLOCK_EXPR, WHERE_CLAUSE};
            matches!(kind, WHERE_CLAUSE | BLOCK_EXPR | ASSOC_ITEM_LIST | T![;] | T![=])
        };
        let parts = item.syntax().children_with_tokens().filter(is_code).take_while(|part| !ends_header(part.kind()));
        let whole = parts.map(|part| part.text_range()).reduce(TextRange::cover)?;
        let (generics, clause) = (generic.generic_param_list(), generic.where_clause());
        let params = generics.iter().flat_map(|list| list.generic_params());
        let predicates = clause.iter().flat_map(|clause| clause.predicates());
        let inputs = match function.as_ref().and_then(ast::Fn::param_list) {
            Some(list) => list.syntax().children().map(|param| input(&[param])).collect(),
            None => vec![input(&Vec::from_iter(item.syntax().children().filter(|it| ast::Type::can_cast(it.kind()))))],
        };
        Some(Header {
            path: name.path,
            whole: whole.into(),
            async_keyword: function.as_ref().and_then(ast::Fn::async_token).map(|it| it.text_range().into()),
            generics: generics.as_ref().map_or(before_generics.end..before_generics.end, range),
            params: params.filter_map(|param| bounded(param.syntax())).collect(),
            inputs,
            output: function.as_ref().and_then(|it| Some(range(&it.ret_type()?.ty()?))),
            bounds: bounds(item.syntax()),
            where_clause: clause.as_ref().map(range),
            predicates: predicates.filter_map(|predicate| bounded(predicate.syntax())).collect(),
            block: function.and_then(|it| Some(range(&it.body()?))),
        })
    }

    /// The bounds of an opaque that is written as `impl ..`.
    pub fn written_bounds_of(&self, opaque: DefId) -> Vec<Range<usize>> {
        let written = self.opaque_syntax(opaque).and_then(|syntax| self.written_node(opaque, &syntax.whole));
        written.map(|node| bounds(&node)).unwrap_or_default()
    }

    /// The statements of the innermost block around a place in `owner`'s body.
    pub fn statements_around(&self, owner: DefId, place: &Location) -> Vec<WrittenStatement> {
        let list = self.written_node(owner, place).and_then(|node| node.ancestors().find_map(ast::StmtList::cast));
        let statement = |statement: ast::Stmt| {
            let kind = match &statement {
                ast::Stmt::LetStmt(it) => StatementKind::Let {
                    pattern: it.pat().map_or(range(it), |pattern| range(&pattern)),
                    value: it.initializer().map(|value| range(&value)),
                    has_else: it.let_else().is_some(),
                },
                ast::Stmt::Item(_) => StatementKind::Item,
                ast::Stmt::ExprStmt(_) => StatementKind::Expr,
            };
            WrittenStatement { whole: range(&statement), kind }
        };
        let tail = list.iter().filter_map(|list| list.tail_expr());
        let tail = tail.map(|tail| WrittenStatement { whole: range(&tail), kind: StatementKind::Tail });
        list.iter().flat_map(|list| list.statements()).map(statement).chain(tail).collect()
    }

    /// The string literals in a place, where indenting a line would change a value.
    pub fn strings_in(&self, owner: DefId, place: &Location) -> Vec<Range<usize>> {
        let parts = self.written_node(owner, place).into_iter().flat_map(|node| node.descendants_with_tokens());
        let is_string = |kind| matches!(kind, SyntaxKind::STRING | SyntaxKind::BYTE_STRING | SyntaxKind::C_STRING);
        parts.filter(|part| is_string(part.kind())).map(|part| part.text_range().into()).collect()
    }

    /// The smallest node of the file's own tree that covers a place.
    fn written_node(&self, near: DefId, place: &Location) -> Option<SyntaxNode> {
        let file = self.db.whole_file(&place.path, self.krate(self.crate_of(near))).filter(|_| !place.is_generated)?;
        let root = file.parse(self.db).syntax_node();
        let [start, end] = [place.range.start, place.range.end].map(|offset| TextSize::try_from(offset).ok());
        let wanted = Some(TextRange::new(start?, end?)).filter(|&wanted| root.text_range().contains_range(wanted))?;
        let covering = root.covering_element(wanted);
        covering.as_node().cloned().or_else(|| covering.parent())
    }
}

fn range(node: &impl AstNode) -> Range<usize> {
    node.syntax().text_range().into()
}

fn bounds(node: &SyntaxNode) -> Vec<Range<usize>> {
    let list = node.children().find_map(ast::TypeBoundList::cast);
    list.iter().flat_map(|list| list.bounds()).map(|bound| range(&bound)).collect()
}

fn bounded(node: &SyntaxNode) -> Option<Bounded> {
    let subject = match ast::ImplTraitType::cast(node.clone()) {
        Some(written) => written.impl_token()?.text_range(),
        None => {
            node.children().find(|it| !matches!(it.kind(), SyntaxKind::ATTR | SyntaxKind::FOR_BINDER))?.text_range()
        }
    };
    let has_default = ast::TypeParam::cast(node.clone()).filter(|param| param.default_type().is_some());
    let end =
        has_default.map(|param| param.type_bound_list().map_or(subject.end(), |it| it.syntax().text_range().end()));
    let whole = TextRange::new(node.text_range().start(), end.unwrap_or(node.text_range().end()));
    Some(Bounded { whole: whole.into(), subject: subject.into(), bounds: bounds(node) })
}

fn input(nodes: &[SyntaxNode]) -> Input {
    let whole = nodes.iter().map(SyntaxNode::text_range).reduce(TextRange::cover).unwrap_or_default();
    let impl_traits =
        nodes.iter().flat_map(SyntaxNode::descendants).filter(|it| ast::ImplTraitType::can_cast(it.kind()));
    Input {
        whole: whole.into(),
        elided_lifetimes: nodes.iter().flat_map(elided_lifetimes).collect(),
        impl_traits: impl_traits.filter_map(|node| bounded(&node)).collect(),
    }
}

/// Those in `fn(..)` and `Fn(..)` are bound there, and are no parameters of the item.
fn elided_lifetimes(node: &SyntaxNode) -> Vec<Range<usize>> {
    let (mut found, mut walk) = (Vec::new(), node.preorder());
    while let Some(event) = walk.next() {
        let WalkEvent::Enter(node) = event else { continue };
        let has_child = |kind| node.children().any(|child| child.kind() == kind);
        match node.kind() {
            SyntaxKind::FN_PTR_TYPE => walk.skip_subtree(),
            SyntaxKind::PATH_SEGMENT if has_child(SyntaxKind::PARENTHESIZED_ARG_LIST) => walk.skip_subtree(),
            SyntaxKind::LIFETIME if node.text() == "'_" => found.push(node.text_range().into()),
            SyntaxKind::REF_TYPE | SyntaxKind::SELF_PARAM if !has_child(SyntaxKind::LIFETIME) => {
                let ampersand = node.children_with_tokens().find(|part| part.kind() == T![&]);
                found.extend(ampersand.map(|it| Range::from(TextRange::empty(it.text_range().end()))));
            }
            _ => {}
        }
    }
    found
}
