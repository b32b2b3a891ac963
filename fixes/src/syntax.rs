//! The syntax that the user wrote, parsed one item at a time.
//!
//! The arguments of a macro are bare tokens in an item's tree. Where the checked body has a node among them, they are
//! parsed again as a fragment of their own, so that a fix edits them like any other code.

mod edits;
pub(crate) mod make;

use std::cell::RefCell;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use opaque_frontend::Location;
use opaque_insight::{Analysis, Span};
use opaque_solver::{DefId, Site};
use ra_ap_syntax::syntax_editor::Element;
use ra_ap_syntax::{AstNode, Edition, SourceFile, SyntaxElement, SyntaxKind, SyntaxNode, TextRange, TextSize, ast};

pub(crate) use self::edits::{Edits, is_space};

/// What is put around an expression, to parse it as a file.
const AROUND_EXPR: [&str; 2] = ["const _: () = ", ";"];

pub(crate) struct Sources<'a, 'db> {
    cx: &'a Analysis<'db>,
    fragments: RefCell<Vec<Rc<Fragment>>>,
}

/// A stretch of a file, parsed with LF line ends.
struct Fragment {
    path: PathBuf,
    range: Range<usize>,
    is_expr: bool,
    root: SyntaxNode,
    has_errors: bool,
    /// The offset in the tree of each LF that follows a CR in the file.
    crlf: Vec<usize>,
}

impl<'a, 'db> Sources<'a, 'db> {
    pub(crate) fn new(cx: &'a Analysis<'db>) -> Self {
        Sources { cx, fragments: RefCell::default() }
    }

    /// `None` for an item whose name a macro made.
    pub(crate) fn item(&self, def: DefId) -> Option<ast::Item> {
        let head = self.cx.source.locate(Site::item(def)).filter(|head| !head.is_generated)?;
        let item = self.around(def, &head).find_map(ast::Item::cast)?;
        let name = ast::AnyHasName::cast(item.syntax().clone()).and_then(|it| ast::HasName::name(&it));
        (matches!(item, ast::Item::Impl(_)) || self.span(name?.syntax()).range == head.range).then_some(item)
    }

    /// The node that stands exactly at a place in `owner`, its attributes aside.
    pub(crate) fn node<N: AstNode>(&self, owner: DefId, place: &Location) -> Option<N> {
        let is_exact = |node: &SyntaxNode| {
            let code = node.children_with_tokens().find(|it| !it.kind().is_trivia() && it.kind() != SyntaxKind::ATTR);
            code.is_some_and(|code| (self.span(code).range.start..self.span(node).range.end) == place.range)
        };
        self.around(owner, place).take_while(is_exact).find_map(N::cast)
    }

    /// The nodes that cover a place in `owner`, from the inside out, on through the calls of macros.
    pub(crate) fn around(&self, owner: DefId, place: &Location) -> impl Iterator<Item = SyntaxNode> + use<> {
        let item = Some(self.cx.source.written_item(owner)).filter(|item| item.path == place.path);
        let edition = edition_of(self.cx.edition(owner));
        let mut next = item.and_then(|item| self.fragment(&item.path, item.range, false, edition));
        let mut covering: Vec<SyntaxElement> = Vec::new();
        while let Some((fragment, found)) = next.take().and_then(|it| Some((it.clone(), it.covering(&place.range)?))) {
            let trees = Vec::from_iter(found.ancestors().filter(|it| it.kind() == SyntaxKind::TOKEN_TREE));
            let own = (!trees.is_empty()).then(|| place.range.clone());
            let ranges = trees.iter().rev().map(|tree| fragment.in_file(tree.text_range())).chain(own);
            next = ranges.filter_map(|it| self.fragment(&place.path, it, true, edition)).find(|it| !it.has_errors);
            covering.push(found);
        }
        let is_written = |node: &SyntaxNode| !is_padding(node);
        covering.into_iter().rev().flat_map(move |found| found.ancestors().take_while(is_written).collect::<Vec<_>>())
    }

    pub(crate) fn span(&self, element: impl Element) -> Span {
        let element = element.syntax_element();
        let fragment = self.fragment_of(&element);
        Span { path: fragment.path.clone(), range: fragment.in_file(element.text_range()) }
    }

    /// A line break, and the indentation of the line on which `element` starts.
    pub(crate) fn new_line_like(&self, element: impl Element) -> String {
        let Span { path, range } = self.span(element);
        format!("\n{}", self.cx.lines(&path).indentation(range.start))
    }

    /// One level of indentation, in the file of `element`.
    pub(crate) fn indent_level(&self, element: impl Element) -> String {
        self.cx.lines(&self.span(element).path).indent_level().to_owned()
    }

    /// What parts `element` from one more of its kind: a line break if it starts its line, or else a space.
    pub(crate) fn gap_like(&self, element: impl Element + Clone) -> SyntaxElement {
        let Span { path, range } = self.span(element.clone());
        match self.cx.lines(&path).before(range.start).trim().is_empty() {
            true => make::space(&self.new_line_like(element)),
            false => make::space(" "),
        }
    }

    fn fragment_of(&self, element: &SyntaxElement) -> Rc<Fragment> {
        let root = element.ancestors().last();
        let found = self.fragments.borrow().iter().find(|it| Some(&it.root) == root.as_ref()).cloned();
        found.expect("an element that is looked up or edited was written in a file")
    }

    fn fragment(&self, path: &Path, range: Range<usize>, is_expr: bool, edition: Edition) -> Option<Rc<Fragment>> {
        let is_it = |it: &&Rc<Fragment>| (it.path.as_path(), &it.range, it.is_expr) == (path, &range, is_expr);
        if let Some(known) = self.fragments.borrow().iter().find(is_it) {
            return Some(known.clone());
        }
        let [before, after] = if is_expr { AROUND_EXPR } else { ["", ""] };
        let given = [before, self.cx.text(path)?.get(range.clone())?, after].concat();
        let crlf = given.match_indices("\r\n").enumerate().map(|(earlier, (at, _))| at - earlier).collect();
        let parse = SourceFile::parse(&given.replace("\r\n", "\n"), edition);
        let (root, has_errors) = (parse.syntax_node(), is_expr && !parse.errors().is_empty());
        let fragment = Rc::new(Fragment { path: path.to_owned(), range, is_expr, root, has_errors, crlf });
        self.fragments.borrow_mut().push(fragment.clone());
        Some(fragment)
    }
}

impl Fragment {
    fn padding(&self) -> usize {
        if self.is_expr { AROUND_EXPR[0].len() } else { 0 }
    }

    fn in_file(&self, range: TextRange) -> Range<usize> {
        let map = |offset: usize| {
            (self.range.start + offset + self.crlf.partition_point(|&lf| lf < offset)).saturating_sub(self.padding())
        };
        map(range.start().into())..map(range.end().into())
    }

    fn covering(&self, range: &Range<usize>) -> Option<SyntaxElement> {
        let map = |offset: usize| {
            let given =
                Some(offset).filter(|&it| it <= self.range.end)?.checked_sub(self.range.start)? + self.padding();
            let returns = self.crlf.iter().enumerate().take_while(|&(earlier, &lf)| lf + earlier < given).count();
            TextSize::try_from(given - returns).ok()
        };
        Some(self.root.covering_element(TextRange::new(map(range.start)?, map(range.end)?)))
    }
}

/// Whether a node is a fragment's root, or the constant that was put around an expression.
fn is_padding(node: &SyntaxNode) -> bool {
    let is_around_expr = || ast::Const::cast(node.clone()).is_some_and(|it| it.underscore_token().is_some());
    node.parent().is_none_or(|parent| parent.parent().is_none() && is_around_expr())
}

fn edition_of(year: u16) -> Edition {
    year.to_string().parse().unwrap_or(Edition::CURRENT)
}
